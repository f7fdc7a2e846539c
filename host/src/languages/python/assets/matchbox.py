"""Matchbox's API for Python: the games' types and rules. Leave this file as it is.

It is here for your editor, your debugger and your tests. The host plays with its own copy.

Forest fire: Offense, Defense, Board. Critters: Critter, View. A course's own game: Player, Game.
Everywhere: GameRng, param, mark, time_left.
"""

from __future__ import annotations

import struct
import time
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

__all__ = [
    "Animal", "Board", "Cell", "Choice", "Critter", "Defense", "Direction", "Fighter", "FighterMove", "Game",
    "GameRng", "HousePlayer", "IllegalMove", "Kind", "Move", "Offense", "Player", "PyroMove", "Tree", "View",
    "mark", "param", "time_left",
]  # fmt: skip

_T = TypeVar("_T")
_Value = TypeVar("_Value", bool, int, float, str)


# Chance

# The generator is ChaCha8, as in every other language. Eight blocks are made at once: a row of the state is one
# long number, with a lane of 64 bits for each column of each block.
_BLOCKS = 8
_LANES = 4 * _BLOCKS
_COLUMN = 64 * _BLOCKS
_ONES = sum(1 << 64 * block for block in range(_BLOCKS))
_COUNTERS = sum(block << 64 * block for block in range(_BLOCKS))
_LOW = sum(0xFFFFFFFF << 64 * lane for lane in range(_LANES))
_UNPACK = struct.Struct(f"<{4 * _LANES}Q").unpack
_LAST_FIRST = itemgetter(*[word * _BLOCKS + block for block in range(_BLOCKS) for word in range(16)][::-1])


def _row(words: Iterable[int]) -> int:
    return sum(word * _ONES << _COLUMN * column for column, word in enumerate(words))


_CONSTANTS = _row(struct.unpack("<4I", b"expand 32-byte k"))


def _turned(row: int, columns: int) -> int:
    return (row >> _COLUMN * columns | row << _COLUMN * (4 - columns)) & _LOW


class GameRng:
    """Your source of chance. The host seeds it, so the same --seed plays the same game.

    The host seeds the module `random` too, if you would rather use that.
    """

    __slots__ = ("_block", "_key", "_words")

    def __init__(self, seed: int | bytes = 0) -> None:
        """A generator for a test or a simulation of your own. Equal seeds give equal numbers."""
        self._key = seed if isinstance(seed, bytes) else seed.to_bytes(32, "little")
        self._block = 0
        self._words: list[int] = []

    def below(self, bound: int) -> int:
        """A whole number from 0 to bound - 1, each as likely as any other."""
        if not 0 < bound < 0x100000000:
            raise ValueError(f"below({bound}) needs a bound from 1 to 4294967295")
        while True:
            wide = (self._words or self._refill()).pop() * bound
            low = wide & 0xFFFFFFFF
            if low >= bound or low >= 0x100000000 % bound:
                return wide >> 32

    def choice(self, items: Sequence[_T]) -> _T:
        """One of these, each as likely as any other."""
        if not items:
            raise IndexError("there is nothing to choose from")
        return items[self.below(len(items))]

    def random(self) -> float:
        """A number that is at least 0 and less than 1."""
        return (self._words or self._refill()).pop() / 0x100000000

    def _refill(self) -> list[int]:
        key, low = struct.unpack("<8I", self._key), _LOW
        counters = self._block * _ONES + _COUNTERS
        start = _CONSTANTS, _row(key[:4]), _row(key[4:]), counters & low | (counters >> 32 & low) << _COLUMN
        a, b, c, d = start
        for turn in (1, 3) * 4:
            a = a + b & low
            d ^= a
            d = (d << 16 | d >> 16) & low
            c = c + d & low
            b ^= c
            b = (b << 12 | b >> 20) & low
            a = a + b & low
            d ^= a
            d = (d << 8 | d >> 24) & low
            c = c + d & low
            b ^= c
            b = (b << 7 | b >> 25) & low
            b, c, d = _turned(b, turn), _turned(c, 2), _turned(d, 4 - turn)
        rows = [(one + other & low).to_bytes(8 * _LANES, "little") for one, other in zip((a, b, c, d), start)]
        self._block += _BLOCKS
        self._words = list(_LAST_FIRST(_UNPACK(b"".join(rows))))
        return self._words


# Forest fire


class Cell(NamedTuple):
    """A square of the board. x runs from 0 at the left to 7, and y from 0 at the top to 7."""

    x: int
    y: int

    def neighbors(self) -> tuple[Cell, ...]:
        """The two to four cells beside it, in the order north, west, east, south."""
        return _NEIGHBORS[_index(self)]

    def distance(self, other: tuple[int, int]) -> int:
        """The number of moves from here to there."""
        return abs(self.x - other[0]) + abs(self.y - other[1])


class Tree(Enum):
    """What grows on a cell. Its value is its character in a picture."""

    ABSENT = "."
    UNBURNT = "T"
    IGNITED = "i"
    BURNING = "B"
    BURNT = "#"
    DOUSED = "D"


class Fighter(Enum):
    """One of the Defense's two pieces."""

    ONE = 1
    TWO = 2

    def other(self) -> Fighter:
        """Its partner."""
        return _TWO if self is _ONE else _ONE


class PyroMove(NamedTuple):
    """A move of the Pyromaniac: a step to (x, y), or with the flag, igniting the tree that it stands on."""

    x: int
    y: int
    flag: bool = False

    @staticmethod
    def to(cell: tuple[int, int]) -> PyroMove:
        """Step to a neighbouring cell. Naming its own cell is a pass."""
        return _new(PyroMove, (cell[0], cell[1], False))

    @staticmethod
    def ignite(cell: tuple[int, int]) -> PyroMove:
        """Ignite the tree on its own cell, which must be unburnt."""
        return _new(PyroMove, (cell[0], cell[1], True))

    @property
    def cell(self) -> Cell:
        """The cell that it names."""
        return _new(Cell, self[:2])


class FighterMove(NamedTuple):
    """A move of a fighter: a step to (x, y), or with the flag, dousing the tree that it stands on."""

    x: int
    y: int
    flag: bool = False

    @staticmethod
    def to(cell: tuple[int, int]) -> FighterMove:
        """Step to a neighbouring cell, and capture the Pyromaniac if it is there. Naming its own cell is a pass."""
        return _new(FighterMove, (cell[0], cell[1], False))

    @staticmethod
    def douse(cell: tuple[int, int]) -> FighterMove:
        """Douse the tree on its own cell, which must be unburnt, ignited or burning."""
        return _new(FighterMove, (cell[0], cell[1], True))

    @property
    def cell(self) -> Cell:
        """The cell that it names."""
        return _new(Cell, self[:2])


class IllegalMove(Exception):  # noqa: N818
    """A move that would forfeit the game. The board is as it was."""


# A set of cells is a number with a bit for each, row by row. A piece's place is that of its bit.
_new = tuple.__new__
_ONE, _TWO = Fighter
_ABSENT, _UNBURNT, _IGNITED, _BURNING, _BURNT, _DOUSED = Tree
_CAPTURED = 64
_ALL = (1 << 64) - 1
_LEFT = sum(1 << 8 * y for y in range(8))
_CELLS = tuple(Cell(x, y) for y in range(8) for x in range(8))


def _index(cell: tuple[int, int]) -> int:
    x, y = cell
    if 0 <= x < 8 and 0 <= y < 8:
        return x + 8 * y
    raise ValueError(f"({x},{y}) is off the board: x and y run from 0 to 7")


def _beside(bits: int) -> int:
    return (bits << 8 | bits >> 8 | (bits & ~_LEFT) >> 1 | bits << 1 & ~_LEFT) & _ALL


def _listed(bits: int) -> list[Cell]:
    cells = []
    while bits:
        lowest = bits & -bits
        cells.append(_CELLS[lowest.bit_length() - 1])
        bits ^= lowest
    return cells


def _every_move(kind: Callable[[int, int, bool], _T]) -> list[tuple[tuple[_T, ...], tuple[_T, ...]]]:
    """From each cell with nobody in the way: the moves if the piece cannot act, and if it can."""
    steps = [tuple(kind(x, y, False) for x, y in _listed(near | 1 << at)) for at, near in enumerate(_NEAR)]
    return [(own, (kind(x, y, True), *own)) for own, (x, y) in zip(steps, _CELLS)]


_NEAR = [_beside(1 << at) for at in range(64)]
_NEIGHBORS = [tuple(_listed(near)) for near in _NEAR]
_PYRO_MOVES = _every_move(PyroMove)
_FIGHTER_MOVES = _every_move(FighterMove)


class Board:
    """The forest and the three pieces on it.

    To look ahead, make moves on a copy. One step of the game is:

        later = board.copy()
        later.advance_fire()
        later.try_pyro_move(PyroMove.to((1, 0)))
        later.try_fighter_move(Fighter.ONE, None)
        later.try_fighter_move(Fighter.TWO, None)
    """

    __slots__ = ("_burning", "_burnt", "_doused", "_ignited", "_one", "_pyro", "_two", "_unburnt")

    def __init__(self, trees: Iterable[tuple[int, int]] = ()) -> None:
        """The start of a game, with an unburnt tree on each of these cells."""
        self._unburnt = sum({1 << _index(cell) for cell in trees})
        self._ignited = self._burning = self._burnt = self._doused = 0
        self._pyro, self._one, self._two = 0, 62, 63

    @staticmethod
    def random(rng: GameRng) -> Board:
        """The start of a game on the usual random forest."""
        return Board(cell for cell in _CELLS if rng.below(2) == 0)

    @staticmethod
    def parse(picture: str) -> Board:
        """Reads a picture, as print(board) and a replay's "Copy board for a test" give it.

        A cell is . no tree, T unburnt, i ignited, B burning, # burnt or D doused. P, 1 or 2 follows the cell on
        which the Pyromaniac or a fighter stands. Where only fighters are drawn, the Pyromaniac is captured.
        """
        rows = ["".join(row.split()) for row in picture.splitlines() if "to move" not in row]
        marks = "".join(row.lstrip("01234567") for row in rows)
        trees, pieces = dict.fromkeys(Tree, 0), {}
        count = 0
        for symbol in marks:
            if symbol in "P12":
                pieces[symbol] = count - 1
            else:
                trees[Tree(symbol)] |= 1 << count
                count += 1
        if count != 64:
            raise ValueError(f"a picture has 8 rows of 8 cells, and this has {count} cells")
        pyro = pieces.get("P", _CAPTURED if pieces else 0)
        return _board(*list(trees.values())[1:], pyro | pieces.get("1", 62) << 8 | pieces.get("2", 63) << 16)

    def __str__(self) -> str:
        pieces = {self._pyro: "P", self._one: "1", self._two: "2"}
        marks = [self.tree(cell).value + pieces.get(at, " ") for at, cell in enumerate(_CELLS)]
        rows = [f"{y}  {' '.join(marks[8 * y : 8 * y + 8])}".rstrip() for y in range(8)]
        return "\n".join(["   0  1  2  3  4  5  6  7", *rows])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self.key() == other.key()

    def key(self) -> tuple[int, int, int, int, int, int]:
        """Equal for equal boards, and fit to be a key in a dict."""
        pieces = self._pyro | self._one << 8 | self._two << 16
        return self._unburnt, self._ignited, self._burning, self._burnt, self._doused, pieces

    def copy(self) -> Board:
        """Another board like this one."""
        return _board(*self.key())

    def tree(self, cell: tuple[int, int]) -> Tree:
        """The state of the tree on this cell."""
        bit = 1 << _index(cell)
        if self._unburnt & bit:
            return _UNBURNT
        if self._ignited & bit:
            return _IGNITED
        if self._burning & bit:
            return _BURNING
        if self._burnt & bit:
            return _BURNT
        return _DOUSED if self._doused & bit else _ABSENT

    def cells(self, tree: Tree) -> list[Cell]:
        """All the cells whose tree is in this state, row by row."""
        states = self.key()[:5]
        return _listed(_ALL - sum(states) if tree is _ABSENT else states["TiB#D".index(tree.value)])

    def burned(self) -> int:
        """The number of burnt trees: the Offense's score if the game ended now."""
        return self._burnt.bit_count()

    def pyro(self) -> Cell | None:
        """Where the Pyromaniac is, or None once it has been captured. The Offense is never shown None."""
        return None if self._pyro == _CAPTURED else _CELLS[self._pyro]

    def fighter(self, fighter: Fighter) -> Cell:
        """Where this fighter is."""
        return _CELLS[self._place(fighter)]

    def is_over(self) -> bool:
        """Whether the score can no longer change. The referee asks this after advance_fire."""
        return not (self._ignited or self._burning) and (self._pyro == _CAPTURED or not self._unburnt)

    def legal_pyro_moves(self) -> Sequence[PyroMove]:
        """Igniting, where that is allowed; then north, west, staying put, east and south. None once captured."""
        here = self._pyro
        if here == _CAPTURED:
            return ()
        moves = _PYRO_MOVES[here][self._unburnt >> here & 1]
        blocked = _NEAR[here] & (1 << self._one | 1 << self._two)
        return tuple(one for one in moves if not blocked >> one.x + 8 * one.y & 1) if blocked else moves

    def legal_fighter_moves(self, fighter: Fighter) -> Sequence[FighterMove]:
        """Dousing, where that is allowed; then north, west, staying put, east and south."""
        here = self._place(fighter)
        moves = _FIGHTER_MOVES[here][(self._unburnt | self._ignited | self._burning) >> here & 1]
        blocked = _NEAR[here] & (1 << self._one | 1 << self._two)
        return tuple(one for one in moves if not blocked >> one.x + 8 * one.y & 1) if blocked else moves

    def advance_fire(self) -> None:
        """The start of every step: burning trees become burnt, ignited ones burn and ignite their neighbours."""
        self._burnt |= self._burning
        self._burning = self._ignited
        self._ignited = _beside(self._burning) & self._unburnt
        self._unburnt ^= self._ignited

    def try_pyro_move(self, move: PyroMove | None) -> None:
        """Makes the Pyromaniac's move, or raises IllegalMove. None is a pass."""
        if move is None:
            return
        if move not in self.legal_pyro_moves():
            raise IllegalMove(f"{move} is not legal for the Pyromaniac on\n{self}")
        self._pyro = move.x + 8 * move.y
        if move.flag:
            self._unburnt ^= 1 << self._pyro
            self._ignited |= 1 << self._pyro

    def try_fighter_move(self, fighter: Fighter, move: FighterMove | None) -> None:
        """Makes a fighter's move, or raises IllegalMove. None is a pass."""
        if move is None:
            return
        if move not in self.legal_fighter_moves(fighter):
            raise IllegalMove(f"{move} is not legal for fighter {fighter.value} on\n{self}")
        there = move.x + 8 * move.y
        if move.flag:
            others = ~(1 << there)
            self._unburnt &= others
            self._ignited &= others
            self._burning &= others
            self._doused |= 1 << there
        elif fighter is _ONE:
            self._one = there
        else:
            self._two = there
        if there == self._pyro:
            self._pyro = _CAPTURED

    def play_out(self, offense: Offense, defense: Defense, rng: GameRng) -> Board:
        """Plays on from a copy as the referee does, for at most 100 steps, and returns the board at the end."""
        board = self.copy()
        for _ in range(100):
            board.advance_fire()
            if board.is_over():
                break
            if board.pyro():
                _tools.begin()
                board.try_pyro_move(offense.next_move(board.copy(), rng))
            for fighter in Fighter:
                _tools.begin()
                board.try_fighter_move(fighter, defense.next_move(fighter, board.copy(), rng))
        return board

    def _place(self, fighter: Fighter) -> int:
        if fighter is _ONE:
            return self._one
        if fighter is _TWO:
            return self._two
        raise TypeError(f"{fighter!r} is neither Fighter.ONE nor Fighter.TWO")


def _board(*words: int) -> Board:
    board = object.__new__(Board)
    board._unburnt, board._ignited, board._burning, board._burnt, board._doused, pieces = words
    board._pyro, board._one, board._two = pieces & 255, pieces >> 8 & 255, pieces >> 16
    return board


class Offense:
    """Moves the Pyromaniac. Derive one class from this; the host makes a new object of it for every game."""

    def initial_position(self, board: Board) -> PyroMove:
        """Only (0,0) is legal, which is what you get if you leave this out."""
        return PyroMove(0, 0)

    def next_move(self, board: Board, rng: GameRng) -> PyroMove | None:
        """The move in this step, or None to pass."""
        raise NotImplementedError(f"{type(self).__name__} needs a method next_move(self, board, rng)")


class Defense:
    """Moves both fighters. Derive one class from this; the host makes a new object of it for every game."""

    def initial_position(self, fighter: Fighter, board: Board) -> FighterMove:
        """Only (6,7) for fighter 1 and (7,7) for fighter 2 are legal, which you get if you leave this out."""
        return FighterMove(5 + fighter.value, 7)

    def next_move(self, fighter: Fighter, board: Board, rng: GameRng) -> FighterMove | None:
        """One fighter's move in this step, or None to pass. Fighter 2's board already shows fighter 1's."""
        raise NotImplementedError(f"{type(self).__name__} needs a method next_move(self, fighter, board, rng)")


class _HouseOffense(Offense):
    def next_move(self, board: Board, rng: GameRng) -> PyroMove | None:
        return _as_the_house(board.legal_pyro_moves(), _CELLS[board._pyro], rng)


class _HouseDefense(Defense):
    def next_move(self, fighter: Fighter, board: Board, rng: GameRng) -> FighterMove | None:
        return _as_the_house(board.legal_fighter_moves(fighter), board.fighter(fighter), rng)


_AnyMove = TypeVar("_AnyMove", PyroMove, FighterMove)


def _as_the_house(moves: Sequence[_AnyMove], here: Cell, rng: GameRng) -> _AnyMove | None:
    steps = [move for move in moves if move.cell != here]
    return moves[0] if moves[0].flag else rng.choice(steps) if steps else None


class HousePlayer:
    """`house`, for Board.play_out: it acts on the tree that it stands on if it can, and otherwise wanders."""

    offense: Offense = _HouseOffense()
    defense: Defense = _HouseDefense()


# Critters


class Direction(Enum):
    """A way to move. The world wraps around at every edge."""

    NORTH = 0
    SOUTH = 1
    EAST = 2
    WEST = 3

    def offset(self) -> tuple[int, int]:
        """The change (dx, dy) that this move makes, as View.neighbor takes it. North is y - 1."""
        return ((0, -1), (0, 1), (1, 0), (-1, 0))[self.value]


class Choice(Enum):
    """What a critter does in one round of a Dilemma."""

    COOPERATE = 0
    DEFECT = 1


class Kind(Enum):
    """The five kinds of animal."""

    BIRD = 1
    FROG = 2
    MOUSE = 3
    TURTLE = 4
    WOLF = 5


class Animal(NamedTuple):
    """All that you learn of another critter: its kind, and whether it has the same author as you."""

    kind: Kind
    is_mine: bool = False


_ANIMALS = [Animal(Kind(code & 7), code > 7) if 0 < code & 7 < 6 else None for code in range(16)]


class View:
    """Where a critter is, at (x, y) in a world of width by height, and the eight cells around it."""

    __slots__ = ("_cells", "height", "width", "x", "y")

    def __init__(self, me: Kind, x: int, y: int, neighbors: dict[tuple[int, int], Animal] | None = None) -> None:
        """For a test: a critter in a world of 100 by 50, with the animals at these offsets."""
        self.x, self.y, self.width, self.height = x, y, 100, 50
        animals = {(0, 0): Animal(me, True), **(neighbors or {})}
        self._cells = sum(_ANIMALS.index(one) << 4 * (3 * dy + dx + 4) for (dx, dy), one in animals.items())

    def neighbor(self, dx: int, dy: int) -> Animal | None:
        """The animal dx cells to the east and dy to the south, each from -1 to 1. At (0, 0) you see yourself."""
        if -1 <= dx <= 1 and -1 <= dy <= 1:
            return _ANIMALS[self._cells >> 4 * (3 * dy + dx + 4) & 15]
        raise ValueError(f"neighbor({dx}, {dy}) is out of sight: dx and dy must each be -1, 0 or 1")


class Critter:
    """One animal. Derive a class from this; each critter on the map is its own object of it."""

    def symbol(self) -> str:
        """The one character that shows it on the map."""
        raise NotImplementedError(f"{type(self).__name__} needs a method symbol(self)")

    def next_move(self, view: View, rng: GameRng) -> Direction:
        """Where to go. Every critter moves once a step, and a wolf twice."""
        raise NotImplementedError(f"{type(self).__name__} needs a method next_move(self, view, rng)")

    def decide(self, last: Choice | None, opponent: Animal, view: View, rng: GameRng) -> Choice:
        """One round of a Dilemma. `last` is the opponent's choice in the round before, and None in the first."""
        raise NotImplementedError(f"{type(self).__name__} needs a method decide(self, last, opponent, view, rng)")

    def dilemma_ended(self, last: Choice) -> None:
        """Tells you that the Dilemma is over. `last` is the opponent's final choice."""


# A course's own game


class Move(str):
    """A move in a course's own game: its text, such as "Column(3)"."""

    __slots__ = ()

    @property
    def numbers(self) -> list[int]:
        """The whole numbers in its text, in order."""
        words = "".join(symbol if symbol.isalnum() or symbol in "-_" else " " for symbol in self).split()
        return [int(word) for word in words if word.removeprefix("-").isdecimal()]


class Player:
    """Plays a course's own game, on either side. Derive one class from this."""

    def next_move(self, view: Any, moves: Sequence[Move], rng: GameRng) -> Move:
        """One of `moves`. `view` is the game's View: a struct is a dict, a Vec a list, and a plain variant its name."""
        raise NotImplementedError(f"{type(self).__name__} needs a method next_move(self, view, moves, rng)")


class Game:
    """A whole game of the course's own, to try moves in. It runs the course's rules, so only under the host."""

    def __init__(self, rules: Any) -> None:
        self._rules = rules

    @staticmethod
    def imagine(view: Any, rng: GameRng) -> Game | None:
        """A game that this view could have come from. None if the course's game has no `imagine`."""
        rules = _tools.imagine(view, rng.below(0xFFFFFFFF))
        return None if rules is None else Game(rules)

    def copy(self) -> Game:
        """Another game like this one, with the same luck to come. It plays the moves so far again."""
        return Game(self._rules.copy())

    def turn(self) -> int | None:
        """The side to move: 0 for the first, 1 for the second, and None once the game is over."""
        side: int | None = self._rules.turn()
        return side

    def view(self, side: int) -> Any:
        """What that side would be shown."""
        return self._rules.view(side)

    def moves(self) -> Sequence[Move]:
        """The legal moves of the side to move."""
        moves: Sequence[Move] = self._rules.moves()
        return moves

    def play(self, move: str) -> None:
        """Makes one of them, or raises IllegalMove."""
        moves = self.moves()
        if move not in moves:
            raise IllegalMove(f"{move} is not among {', '.join(moves)}")
        self._rules.play(moves.index(move))

    def score(self) -> tuple[int, int]:
        """Of the first side and the second. The higher wins."""
        score: tuple[int, int] = self._rules.score()
        return score


# Tools


class _Tools:
    """As in a test. The host puts its own in their place."""

    def __init__(self) -> None:
        self.params: dict[str, str] = {}
        self._began: float | None = None

    def begin(self) -> None:
        self._began = None

    def time_left(self) -> float | None:
        self._began = self._began or time.monotonic()
        return max(0.0, 3 - (time.monotonic() - self._began))

    def mark(self, x: int, y: int, text: object) -> None:
        pass

    def imagine(self, view: Any, seed: int) -> Any:
        raise RuntimeError("Game runs the course's rules, which only the host has")


_tools = _Tools()


def time_left() -> float | None:
    """The seconds that this call may still use, or None if it has no limit. A search can ask in every turn.

    It goes by the clock that the host charges, and counts a limit on the whole game too. Stop with some
    milliseconds to spare.
    """
    return _tools.time_left()


def mark(cell: tuple[int, int], text: object) -> None:
    """Shows a short text on a cell at this move, in --html and --watch. The class's site never shows it."""
    _tools.mark(cell[0], cell[1], text)


def param(name: str, default: _Value) -> _Value:
    """A constant that can be set without an edit, as in `host compare beavis:depth=3 beavis`.

    Its type is its default's. A competition and a test always use the default.
    """
    value = _tools.params.get(name)
    if value is None:
        return default
    if isinstance(default, bool):
        return value == "true"
    return type(default)(value)
