"""Runs a bundle's files as modules, and finds the class that plays a role."""

import builtins
import marshal
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from importlib.util import MAGIC_NUMBER
from types import ModuleType
from typing import Any

import matchbox
from _matchbox.modules import tier_of

ROLES = ["Offense", "Defense", "Bird", "Frog", "Mouse", "Turtle", "Wolf", "Player"]
_BASES = [matchbox.Offense, matchbox.Defense, *[matchbox.Critter] * 5, matchbox.Player]


class Bundle:
    """One student's files. It is also what `import` finds their helpers with."""

    def __init__(self, data: bytes) -> None:
        self._magic, self.main, self.files = marshal.loads(data[data.index(0) + 1 :])
        # By the name of each module, its file; None for a folder that has no __init__.py.
        self._modules: dict[str, str | None] = {}
        for path in self.files:
            parts = path.removesuffix(".py").removesuffix("/__init__").split("/")
            for end in range(1, len(parts)):
                self._modules.setdefault(".".join(parts[:end]), None)
            self._modules[".".join(parts)] = path
        self._module = ModuleType(self.main.rpartition(".")[0])

    def load(self) -> None:
        for name in self._modules:
            sys.modules.pop(name, None)
        sys.meta_path.insert(0, self)
        builtins.__import__ = self._import  # type: ignore[assignment]
        sys.modules[self._module.__name__] = self._module
        self._run(self.main, self._module)

    def line(self, path: str, number: int) -> str:
        lines: list[str] = self.files[path][0].split("\n")
        return lines[number - 1].strip() if 0 < number <= len(lines) else ""

    def strategy(self, role: int) -> type:
        """The class of the main file that derives from the role's, and from which no other does."""
        base, name = _BASES[role], ROLES[role]
        values = vars(self._module).values()
        known = [one for one in values if isinstance(one, type) and issubclass(one, base) and one is not base]
        found = [one for one in dict.fromkeys(known) if not any(one in other.__mro__[1:] for other in known)]
        found = [one for one in found if one.__module__ == self._module.__name__] or found
        if base is matchbox.Critter:
            found = [one for one in found if one.__name__.endswith(name)] or found
        if len(found) == 1:
            return found[0]
        names = " and ".join(one.__name__ for one in found)
        problem = f"{names} could each play the {name}. Keep one there" if found else f"no class plays the {name}"
        raise TypeError(f"in {self.main}, {problem}")

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name not in self._modules:
            return None
        file = self._modules[name]
        return ModuleSpec(name, self, is_package=file is None or file.endswith("/__init__.py"))  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if path := self._modules[module.__name__]:
            self._run(path, module)

    def _run(self, path: str, module: ModuleType) -> None:
        text, code = self.files[path]
        module.__file__ = path
        is_current = self._magic == MAGIC_NUMBER
        exec(marshal.loads(code) if is_current else compile(text, path, "exec", dont_inherit=True), vars(module))

    def _import(self, name: str, scope: Any = None, local: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        """Refuses the same modules on every system, so that what works at home works in the competition."""
        is_students = scope is not None and scope.get("__file__") in self.files
        if is_students and not level and name.partition(".")[0] not in self._modules:
            if tier_of(name) is None:
                raise ModuleNotFoundError(f"{name} is neither one of your files nor a module that strategies may use")
            if name.partition(".")[0] not in sys.modules:
                raise ModuleNotFoundError(f"{name} is not installed for the Python that the host uses")
        return _usual_import(name, scope, local, fromlist, level)


_usual_import = builtins.__import__
