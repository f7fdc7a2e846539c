# Your player. The rules are in the file that ends in .game.rs.
#
# Play it with `host play {user} house`.

from collections.abc import Sequence
from typing import Any

from matchbox import GameRng, Move, Player


# The host makes a new MyPlayer for every game. To remember something from one move to the next, give it
# an __init__ that sets some attributes.
class MyPlayer(Player):
    # Returns one of `moves`. Try print(view, moves) to see what they hold. To look ahead,
    # Game.imagine(view, rng) gives a whole game to try moves in, if the game has that.
    def next_move(self, view: Any, moves: Sequence[Move], rng: GameRng) -> Move:
        return rng.choice(moves)  # This chooses by chance: you can do better.
