// Your Defense moves the two fighters. Save as many trees as you can.
//
// Play it with `host play {user} house`, and run its test with `javac *.java && java FireTest`.

// The host makes one new object of this class for every game, and it moves both fighters. Keep what you
// want to remember in its fields.
{class} implements Defense {
    public FighterMove getInitialPosition(int fighter) {
        return new FighterMove(fighter == 1 ? 6 : 7, 7, false);
    }

    // The host calls this twice a step: `fighter` is 1, then 2. The choices:
    //
    //   new FighterMove(x, y, true)    douse the unburnt, ignited or burning tree you stand on, at (x, y)
    //   new FighterMove(x, y, false)   step to the neighbouring cell (x, y), but not onto your partner
    //   null                           stay where you are
    //
    // Anything else is illegal, and loses the game. Stepping onto the Pyromaniac captures it.
    public FighterMove move(int fighter) {
        Matchbox.Board board = Matchbox.board();
        Matchbox.Cell here = board.fighter(fighter);
        int tree = Game.getTreeStatus(here.x, here.y);
        if (tree == Game.UNBURNT_TREE || tree == Game.IGNITED_TREE || tree == Game.BURNING_TREE) {
            return new FighterMove(here.x, here.y, true);
        }

        // This wanders at random, and you can do better. board.pyro() is where the Pyromaniac stands (null
        // once it is captured), and board.cells(Game.IGNITED_TREE) lists the newest fires.
        return Matchbox.rng().choice(board.legalFighterMoves(fighter));
    }
}
