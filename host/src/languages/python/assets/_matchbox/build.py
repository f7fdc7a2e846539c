"""Compiles a student's files into one bundle, and runs none of them: build.py OUTPUT MAIN HELPER...

A bundle is a line with its tier of modules, the labels of its params, a zero byte, and then marshalled data. That
holds the source beside the bytecode, so any later Python can play it.
"""

import ast
import marshal
import sys
import traceback
import warnings
from importlib.util import MAGIC_NUMBER

from _matchbox.modules import tier_of

# Every Python reads this version.
MARSHAL_VERSION = 4


def imports(tree: ast.AST) -> list[str]:
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.append(node.module)
    return names


def param_labels(tree: ast.AST) -> str:
    labels = ""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("param", "matchbox.param"):
            match [*node.args, *(keyword.value for keyword in node.keywords)]:
                case [ast.Constant(str(name)), default]:
                    labels += f"\1matchbox-param\1{name}\1{ast.unparse(default).lower()}\1"
    return labels.replace("\0", "")


def build(paths: list[str]) -> bytes:
    files, tier, labels = {}, 0, ""
    for path in paths:
        with open(path, encoding="utf-8") as file:
            text = file.read()
        code = compile(text, path, "exec", dont_inherit=True)
        tree = ast.parse(text, path)
        files[path] = text, marshal.dumps(code)
        tier = max([tier, *(tier_of(name) or 0 for name in imports(tree))])
        labels += param_labels(tree)
    data = marshal.dumps((MAGIC_NUMBER, paths[0], files), MARSHAL_VERSION)
    return f"matchbox-python {tier}\n{labels}\0".encode() + data


def main(output: str, *paths: str) -> None:
    warnings.simplefilter("ignore")
    try:
        bundle = build(list(paths))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        sys.exit("".join(traceback.format_exception_only(error)).rstrip())
    with open(output, "wb") as file:
        file.write(bundle)
