# Run these with `python3 -m unittest`. A debugger can step from here into your strategy.

import unittest

from matchbox import Board, Fighter, FighterMove, GameRng, HousePlayer, PyroMove

from Defense import MyDefense  # isort: skip
from Offense import MyOffense  # isort: skip

# A cell is . no tree, T unburnt, i ignited, B burning, # burnt or D doused. P, 1 or 2 follows the cell on
# which the Pyromaniac or a fighter stands.
BOARD = """
    .  .  .  .  .  .  .  .
    .  .  TP T  .  .  .  .
    .  .  .  T  .  .  .  .
    .  .  .  #  B  i1 T  .
    .  .  .  .  .  .  .  .
    .  .  .  .  .  .  .  .
    .  .  .  .  .  .  .  .
    .  .  .  .  .  .  .  .2"""


class TestFire(unittest.TestCase):
    def test_ignites_the_tree_it_stands_on(self) -> None:
        self.assertEqual(MyOffense().next_move(Board.parse(BOARD), GameRng(1)), PyroMove.ignite((2, 1)))

    def test_douses_the_fire_it_stands_in(self) -> None:
        self.assertEqual(MyDefense().next_move(Fighter.ONE, Board.parse(BOARD), GameRng(1)), FighterMove.douse((5, 3)))

    def test_burns_something_in_a_whole_game(self) -> None:
        rng = GameRng(1)
        self.assertGreater(Board.random(rng).play_out(MyOffense(), HousePlayer.defense, rng).burned(), 0)
