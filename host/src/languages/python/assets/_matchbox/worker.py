"""Loads one bundle and answers the host until it is killed. `seats/isolation/protocol.rs` is the other side."""

import builtins
import io
import os
import random
import struct
import sys
import time
from collections.abc import Callable
from operator import index
from typing import Any, NoReturn, Protocol

import matchbox
from _matchbox.failures import WrongAnswerError, explain
from _matchbox.loader import Bundle
from _matchbox.tools import Output, Tools
from matchbox import (
    _ANIMALS, _CAPTURED, _NEAR, Board, Choice, Direction, Fighter, FighterMove, GameRng, PyroMove, View, _board,
)  # fmt: skip

_LOAD, _CREATE, _ASK = range(3)
_START, _MOVE, _SYMBOL, _WALK, _DECIDE, _ENDED, _TURN = range(1, 8)
_DONE, _FAILED, _ILLEGAL = 1, 2, 5
_QUICK_NANOS = 200_000
_MAX_REPLY_BYTES = 1024
# The last words of a strategy that has run out of memory.
_NO_MEMORY = b"\nMemoryError\n"

_question = struct.Struct("<BxIII6Q2x").unpack
_done = struct.Struct("<QBIii").pack
_ONE, _TWO = Fighter
_LAST_CHOICES = [None, *Choice]
_PASS = 0, 0, 0

Answer = tuple[int, int, int]


class Line(Protocol):
    """The way to the host."""

    def request(self) -> bytes | memoryview: ...

    def attached(self) -> bytes: ...

    def reply(self, data: bytes, more: bool) -> None: ...

    def print(self, data: bytes) -> None: ...


class IllegalChoiceError(Exception):
    """Of a move in a course's own game."""


def _leave(status: object = None) -> NoReturn:
    raise SystemExit(status)


class Worker:
    """It is made before any fork, so that a child has less to do."""

    def __init__(self, line: Line, game: Any) -> None:
        self.line = line
        self.tools = matchbox._tools = Tools()
        self.tools.game = game
        self.chance = Chance()
        self.bundle: Bundle | None = None
        self.players: list[tuple[Any, GameRng]] = []
        sys.stdin = io.StringIO()
        sys.stdout = sys.stderr = Output(line.print)
        time.sleep = self.tools.sleep  # type: ignore[assignment]
        builtins.exit = builtins.quit = _leave  # type: ignore[assignment]

    def serve(self, read_bundle: Callable[[], bytes]) -> NoReturn:
        line, tools, clock = self.line, self.tools, time.monotonic_ns
        request, reply, ask = line.request, line.reply, self.ask
        question = None
        while True:
            if question is None:
                data = request()
                question = _question(data)
            began = tools.began = clock()
            try:
                if question[0] == _ASK:
                    answer = ask(question)
                else:
                    answer = self.create(bytes(data)) if question[0] == _CREATE else self.load(bytes(data), read_bundle)
            except BaseException as error:  # noqa: BLE001
                self.fail(error, began, is_loading=question[0] == _LOAD)
                question = None
                continue
            if tools.marks:
                line.print(tools.take_marks())
            took = clock() - began
            tools.earlier += took
            is_first_fighter = question[3] == 1 and question[2] == _MOVE and question[0] == _ASK
            question = _second_fighter(question, answer) if is_first_fighter and took < _QUICK_NANOS else None
            reply(_done(took, _DONE, *answer), question is not None)

    def load(self, request: bytes, read_bundle: Callable[[], bytes]) -> Answer:
        self.tools.is_watched, self.tools.ignores_load = map(bool, request[34:36])
        if attached := self.line.attached():
            self.tools.params = dict(line.split("=", 1) for line in attached.decode().splitlines())
        self.chance.seed(request[2:34])
        self.bundle = Bundle(read_bundle())
        self.bundle.load()
        return _PASS

    def create(self, request: bytes) -> Answer:
        assert self.bundle
        self.tools.move_time, self.tools.game_time = struct.unpack_from("<QQ", request, 34)
        self.players.append((self.bundle.strategy(request[1])(), GameRng(request[2:34])))
        return _PASS

    def ask(self, question: tuple[int, ...]) -> Answer:
        _, instance, operation, detail, a, b, c, d, e, f = question
        player, rng = self.players[instance]
        if operation <= _MOVE:
            board = _board(a, b, c, d, e, f)
            if operation == _START:
                move = player.initial_position(Fighter(detail), board) if detail else player.initial_position(board)
            elif detail:
                move = player.next_move(_ONE if detail == 1 else _TWO, board, rng)
            else:
                move = player.next_move(board, rng)
            return _PASS if move is None else _moved(move, FighterMove if detail else PyroMove)
        if operation in (_WALK, _DECIDE):
            view = object.__new__(View)
            view.x, view.y, view.width, view.height, view._cells = a, b, c, d, e
            if operation == _WALK:
                way = player.next_move(view, rng)
                if type(way) is not Direction:
                    raise WrongAnswerError(way, "a Direction, such as Direction.NORTH")
                return way._value_, 0, 0
            choice = player.decide(_LAST_CHOICES[detail & 255], _ANIMALS[detail >> 8], view, rng)
            if type(choice) is not Choice:
                raise WrongAnswerError(choice, "Choice.COOPERATE or Choice.DEFECT")
            return choice._value_, 0, 0
        if operation == _ENDED:
            player.dilemma_ended(_LAST_CHOICES[detail + 1])
            return _PASS
        return _symbol(player.symbol()) if operation == _SYMBOL else self.take_turn(player, rng)

    def take_turn(self, player: matchbox.Player, rng: GameRng) -> Answer:
        view, moves = self.tools.game.read(self.line.attached())
        chosen = player.next_move(view, moves, rng)
        if not isinstance(chosen, str) or chosen not in moves:
            listed = ", ".join(moves[:12]) + (f", and {len(moves) - 12} more" if len(moves) > 12 else "")
            what = f"chose {repr(chosen):.200}, which is not a legal move."
            raise IllegalChoiceError(f"{what}\nThe legal moves were {listed}.")
        # The referee knows a move by the FNV-1a hash of its text.
        digest = 0xCBF29CE484222325
        for byte in chosen.encode():
            digest = (digest ^ byte) * 0x100000001B3 & 0xFFFFFFFFFFFFFFFF
        x, y = struct.unpack("<ii", digest.to_bytes(8, "little"))
        return moves.index(chosen), x, y

    def fail(self, error: BaseException, began: int, is_loading: bool) -> None:
        if isinstance(error, SystemExit):
            os._exit(error.code & 255 if isinstance(error.code, int) else int(error.code is not None))
        if isinstance(error, MemoryError):
            # What it holds is in the frames that it left, and in its objects.
            error.__traceback__ = None
            self.players.clear()
            self.line.print(_NO_MEMORY)
            os._exit(1)
        self.line.print(self.tools.take_marks())
        # A site shows why a file did not load, and must show no source.
        is_illegal = isinstance(error, IllegalChoiceError)
        text = str(error) if is_illegal else explain(error, self.bundle, quotes_source=not is_loading)
        start = struct.pack("<QB", time.monotonic_ns() - began, _ILLEGAL if is_illegal else _FAILED)
        self.line.reply((start + text.encode(errors="replace"))[:_MAX_REPLY_BYTES], False)


def _moved(move: Any, kind: type[PyroMove | FighterMove]) -> Answer:
    if type(move) is kind:
        x, y, flag = move
        if type(x) is int and type(y) is int and -1000 < x < 1000 and -1000 < y < 1000:
            return 2 if flag else 1, x, y
        if hasattr(x, "__index__") and hasattr(y, "__index__"):
            x, y = (max(-(1 << 31), min(index(one), (1 << 31) - 1)) for one in (x, y))
            return 2 if flag else 1, x, y
    name = kind.__name__
    raise WrongAnswerError(move, f"a {name} of whole numbers, such as {name}.to(cell), or None to pass")


def _symbol(symbol: object) -> Answer:
    if not isinstance(symbol, str) or len(symbol) != 1 or "\ud800" <= symbol <= "\udfff":
        raise WrongAnswerError(symbol, 'one character, such as "W"')
    return ord(symbol), 0, 0


def _second_fighter(question: tuple[int, ...], answer: Answer) -> tuple[int, ...] | None:
    """The question that is certain to follow a legal move of fighter 1, which the host does not send."""
    kind, x, y = answer
    pieces = question[9]
    one, two = pieces >> 8 & 255, pieces >> 16
    # Most moves are a step, which needs no board.
    if kind == 1 and 0 <= x < 8 and 0 <= y < 8 and _NEAR[one] >> (there := x + 8 * y) & 1 and there != two:
        pyro = _CAPTURED if pieces & 255 == there else pieces & 255
        return _ASK, question[1], _MOVE, 2, *question[4:9], pyro | there << 8 | two << 16
    board: Board = _board(*question[4:])
    try:
        board.try_fighter_move(_ONE, FighterMove(x, y, kind == 2) if kind else None)
    except matchbox.IllegalMove:
        return None
    return _ASK, question[1], _MOVE, 2, *board.key()


class Chance:
    """Makes every source of chance a function of the game's seed."""

    def __init__(self) -> None:
        self._source = GameRng()
        usual_seed = random.Random.seed

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            usual_seed(generator, int.from_bytes(self._urandom(16), "little") if a is None else a, version)

        os.urandom = random._urandom = self._urandom  # type: ignore[attr-defined]
        random.Random.seed = seed  # type: ignore[method-assign, assignment]
        random.seed = random._inst.seed

    def seed(self, entropy: bytes) -> None:
        self._source = GameRng(entropy)
        random.seed(int.from_bytes(entropy, "little"))
        if numpy := sys.modules.get("numpy"):
            numpy.random.seed(self._source.below(0xFFFFFFFF))

    def _urandom(self, size: int) -> bytes:
        return bytes(self._source.below(256) for _ in range(size))
