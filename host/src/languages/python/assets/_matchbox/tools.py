"""The host's side of `param`, `mark` and `time_left`, and where a strategy's printing goes."""

import io
import time
from collections.abc import Callable
from typing import Any

import matchbox

NO_LIMIT = (1 << 64) - 1
_MAX_MARKS = 20_000
_sleep = time.sleep


class Output(io.TextIOBase):
    def __init__(self, send: Callable[[bytes], None]) -> None:
        self._send = send

    def write(self, text: str) -> int:
        self._send(text.encode(errors="backslashreplace"))
        return len(text)


class Tools(matchbox._Tools):
    """Times are in nanoseconds."""

    def __init__(self) -> None:
        super().__init__()
        self.is_watched = False
        self.ignores_load = False
        self.move_time = self.game_time = NO_LIMIT
        # When the call in progress began, and how long all before it took, by the wall clock.
        self.began = self.earlier = 0
        # Those of the call in progress.
        self.marks: dict[tuple[int, int], str] = {}
        self.game: Any = None
        self._marks_sent = 0
        self._slept = 0
        # For the call that began then, what had been charged before it.
        self._base = -1, 0

    def time_left(self) -> float | None:
        if self.move_time == self.game_time == NO_LIMIT:
            return None
        used = time.monotonic_ns() - self.began
        total = self.earlier + used
        if self.ignores_load:
            total = time.thread_time_ns() + self._slept
            # Up to its first asking, a call goes by the wall clock, which errs on the safe side.
            if self._base[0] != self.began:
                self._base = self.began, total - used
            used = total - self._base[1]
        return max(0, min(self.move_time - used, self.game_time - total)) / 1e9

    def sleep(self, seconds: float) -> None:
        """In the place of `time.sleep`, since that is charged too."""
        before = time.monotonic_ns()
        _sleep(seconds)
        self._slept += time.monotonic_ns() - before

    def mark(self, x: int, y: int, text: object) -> None:
        if self.is_watched and self._marks_sent + len(self.marks) < _MAX_MARKS:
            shown = f"{text:.3g}" if isinstance(text, float) else str(text)
            self.marks[int(x), int(y)] = " ".join(shown[:64].split())

    def take_marks(self) -> bytes:
        """As lines of output, which is how they travel."""
        lines = "".join(f"\x1emark {x} {y} {text}\n" for (x, y), text in sorted(self.marks.items()))
        self._marks_sent += len(self.marks)
        self.marks.clear()
        return lines.encode(errors="replace")

    def imagine(self, view: Any, seed: int) -> Any:
        if self.game is None:
            raise RuntimeError("Game is for a Player's next_move, in a course's own game")
        return self.game.imagine(view, seed)
