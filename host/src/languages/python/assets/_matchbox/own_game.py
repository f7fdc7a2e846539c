"""A course's own game, by way of its referee's library. `rust/assets/foreign.rs` is the other side of it."""

from __future__ import annotations

import ctypes
import marshal
from typing import Any

from matchbox import Move

_READ, _IMAGINE, _STATE, _VIEW, _MOVES, _PLAY, _DROP = range(7)


class _View(dict[str, Any]):
    """It keeps the bytes that it was read from, for `imagine`."""

    packed: bytes


class Library:
    def __init__(self, path: str) -> None:
        self._call = ctypes.PyDLL(path).matchbox_foreign
        size = ctypes.c_size_t
        self._call.argtypes = [ctypes.c_uint32, size, size, ctypes.c_char_p, size, ctypes.c_void_p]
        self._call.restype = ctypes.c_void_p
        self._length = size()
        self._latest = b""

    def call(self, operation: int, game: int = 0, number: int = 0, given: bytes = b"") -> Any:
        answer = self._call(operation, game, number, given, len(given), ctypes.addressof(self._length))
        if answer is None:
            raise RuntimeError("the game's own code panicked")
        return marshal.loads(ctypes.string_at(answer, self._length.value))

    def read(self, packed: bytes) -> tuple[Any, tuple[Move, ...]]:
        """A view, and the legal moves in it."""
        view, texts = self.call(_READ, given=packed)
        self._latest = packed
        if isinstance(view, dict):
            view = _View(view)
            view.packed = packed
        return view, tuple(map(Move, texts))

    def imagine(self, view: Any, seed: int) -> Rules | None:
        rules = Rules(self, getattr(view, "packed", self._latest), seed)
        return rules if rules.game else None


class Rules:
    """One imagined game."""

    def __init__(self, library: Library, packed: bytes, seed: int) -> None:
        self.game: int = 0
        self._library, self._start = library, (packed, seed)
        self._played: list[int] = []
        self._moves: tuple[Move, ...] | None = None
        self.game = library.call(_IMAGINE, number=seed, given=packed)

    def __del__(self) -> None:
        if self.game:
            self._library.call(_DROP, self.game)

    def copy(self) -> Rules:
        other = Rules(self._library, *self._start)
        for place in self._played:
            other.play(place)
        return other

    def turn(self) -> Any:
        return self._library.call(_STATE, self.game)[0]

    def score(self) -> Any:
        return self._library.call(_STATE, self.game)[1]

    def view(self, side: int) -> Any:
        return self._library.read(self._library.call(_VIEW, self.game, side))[0]

    def moves(self) -> tuple[Move, ...]:
        if self._moves is None:
            self._moves = tuple(map(Move, self._library.call(_MOVES, self.game)))
        return self._moves

    def play(self, place: int) -> None:
        self._library.call(_PLAY, self.game, place)
        self._played.append(place)
        self._moves = None
