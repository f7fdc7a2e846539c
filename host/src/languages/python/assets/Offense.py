# Your Offense moves the Pyromaniac. Burn as many trees as you can, and do not get caught.
#
# Play it with `host play {user} house`, and run its test with `python3 -m unittest`.

from matchbox import Board, GameRng, Offense, PyroMove, Tree


# The host makes a new MyOffense for every game. To remember something from one move to the next, give it
# an __init__ that sets some attributes.
class MyOffense(Offense):
    # The host calls this once a step. You have three choices:
    #
    #   PyroMove.ignite(here)   set fire to the unburnt tree you stand on
    #   PyroMove.to(cell)       step to one of here.neighbors(), but not onto a fighter
    #   None                    stay where you are
    #
    # Anything else is illegal, and loses the game.
    def next_move(self, board: Board, rng: GameRng) -> PyroMove | None:
        here = board.pyro()
        if here and board.tree(here) == Tree.UNBURNT:
            return PyroMove.ignite(here)

        # This wanders at random, and you can do better. board.cells(Tree.UNBURNT) lists the trees that
        # are left, board.fighter(Fighter.ONE) is where a fighter stands, and here.distance(cell) counts
        # the steps to a cell.
        return rng.choice(board.legal_pyro_moves())
