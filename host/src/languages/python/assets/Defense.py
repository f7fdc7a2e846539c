# Your Defense moves the two fighters. Save as many trees as you can.
#
# Play it with `host play {user} house`, and run its test with `python3 -m unittest`.

from matchbox import Board, Defense, Fighter, FighterMove, GameRng, Tree


# The host makes one new MyDefense for every game, and it moves both fighters. To remember something from
# one move to the next, give it an __init__ that sets some attributes.
class MyDefense(Defense):
    # The host calls this twice a step: `fighter` is Fighter.ONE, then Fighter.TWO. The choices:
    #
    #   FighterMove.douse(here)   douse the unburnt, ignited or burning tree you stand on
    #   FighterMove.to(cell)      step to one of here.neighbors(), but not onto your partner
    #   None                      stay where you are
    #
    # Anything else is illegal, and loses the game. Stepping onto the Pyromaniac captures it.
    def next_move(self, fighter: Fighter, board: Board, rng: GameRng) -> FighterMove | None:
        here = board.fighter(fighter)
        if board.tree(here) in (Tree.UNBURNT, Tree.IGNITED, Tree.BURNING):
            return FighterMove.douse(here)

        # This wanders at random, and you can do better. board.pyro() is where the Pyromaniac stands (None
        # once it is captured), board.cells(Tree.IGNITED) lists the newest fires, and
        # board.fighter(fighter.other()) is your partner.
        return rng.choice(board.legal_fighter_moves(fighter))
