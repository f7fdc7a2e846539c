// Your Offense moves the Pyromaniac. Burn as many trees as you can, and do not get caught.
//
// Play it with `host play {user} house`, and run its test with `javac *.java && java FireTest`.

// The host makes a new object of this class for every game. Keep what you want to remember in its fields.
{class} implements Offense {
    public PyroMove getInitialPosition() {
        return new PyroMove(0, 0, false);
    }

    // The host calls this once a step. You have three choices:
    //
    //   new PyroMove(x, y, true)    set fire to the unburnt tree you stand on, at (x, y)
    //   new PyroMove(x, y, false)   step to the neighbouring cell (x, y), but not onto a fighter
    //   null                        stay where you are
    //
    // Anything else is illegal, and loses the game.
    public PyroMove move() {
        Matchbox.Board board = Matchbox.board();
        Matchbox.Cell here = board.pyro();
        if (Game.getTreeStatus(here.x, here.y) == Game.UNBURNT_TREE) {
            return new PyroMove(here.x, here.y, true);
        }

        // This wanders at random, and you can do better. Game.getOccupancyStatus(x, y) tells who is on a
        // cell, and board.cells(Game.UNBURNT_TREE) lists the trees that are left.
        return Matchbox.rng().choice(board.legalPyroMoves());
    }
}
