"""Starts a child, or on Linux a template for children.

Its arguments are the tier of modules, the folder that holds numpy, and the library of a course's own game; either of
those two may be empty. Then comes `--pipe BUNDLE`, or `--template FILTER NAME=NUMBER...`.
"""

import importlib
import sys

from _matchbox.modules import TIERS


def main(tier: str, numpy_folder: str, game_path: str, mode: str, argument: str, *facts: str) -> None:
    sys.path += filter(None, [numpy_folder])
    for names in TIERS[: int(tier) + 1 if numpy_folder else min(int(tier) + 1, len(TIERS) - 1)]:
        for name in names:
            importlib.import_module(name)
    game = None
    if game_path:
        from _matchbox.own_game import Library

        game = Library(game_path)
    if mode == "--template":
        from _matchbox import template

        pairs = [fact.split("=") for fact in facts]
        template.run({name: int(number) for name, number in pairs}, bytes.fromhex(argument), game)

    from _matchbox.pipe import Pipe
    from _matchbox.worker import Worker

    with open(argument, "rb") as file:
        bundle = file.read()
    Worker(Pipe(), game).serve(lambda: bundle)
