"""Three strategies in Python. The host finds each by the class that it derives from."""

from matchbox import (
    Animal, Board, Choice, Critter, Defense, Direction, Fighter, FighterMove, GameRng, Offense, PyroMove, Tree, View,
    mark, param,
)  # fmt: skip


class Arsonist(Offense):
    """Walks to the nearest tree, and sets it alight."""

    def next_move(self, board: Board, rng: GameRng) -> PyroMove | None:
        here, trees = board.pyro(), board.cells(Tree.UNBURNT)
        if not here or not trees:
            return None
        goal = min(trees, key=here.distance)
        mark(goal, "goal")
        # Igniting comes first among the legal moves, so it wins on the goal itself.
        return min(board.legal_pyro_moves(), key=lambda move: goal.distance(move.cell))


class Chaser(Defense):
    """Chases the Pyromaniac, with a random move now and then so that it is hard to predict."""

    def next_move(self, fighter: Fighter, board: Board, rng: GameRng) -> FighterMove | None:
        moves, pyro = board.legal_fighter_moves(fighter), board.pyro()
        if not pyro or rng.below(100) < param("slips", 10):
            return rng.choice(moves)
        return min(moves, key=lambda move: pyro.distance(move.cell))


class Wolf(Critter):
    """Steps onto any stranger beside it. It copies its opponent, until it has been cheated three times."""

    def __init__(self) -> None:
        self.cheated = 0

    def symbol(self) -> str:
        return "W"

    def next_move(self, view: View, rng: GameRng) -> Direction:
        for way in Direction:
            other = view.neighbor(*way.offset())
            if other and not other.is_mine:
                return way
        return rng.choice(list(Direction))

    def decide(self, last: Choice | None, opponent: Animal, view: View, rng: GameRng) -> Choice:
        self.cheated += last == Choice.DEFECT
        return Choice.DEFECT if self.cheated >= 3 else last or Choice.COOPERATE

    def dilemma_ended(self, last: Choice) -> None:
        self.cheated = 0
