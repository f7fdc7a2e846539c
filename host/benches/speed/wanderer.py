"""`wanderer.rs` in Python."""

from matchbox import Choice, Critter, Defense, Direction, Offense

WAYS = list(Direction)


def step(moves, here, avoided, rng):
    steps = [move for move in moves if move[:2] != here and move[:2] != avoided]
    return steps[rng.below(len(steps))] if steps else None


class Wanderer(Offense):
    def next_move(self, board, rng):
        return step(board.legal_pyro_moves(), board.pyro(), None, rng)


class Wanderers(Defense):
    def next_move(self, fighter, board, rng):
        return step(board.legal_fighter_moves(fighter), board.fighter(fighter), board.pyro(), rng)


class Wolf(Critter):
    def symbol(self):
        return "W"

    def next_move(self, view, rng):
        return WAYS[rng.below(4)]

    def decide(self, last, opponent, view, rng):
        return last or Choice.COOPERATE
