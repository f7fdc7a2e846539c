// Three strategies in Java. The host finds each by the interface that it implements.

import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Walks to the nearest tree, and sets it alight. */
class Arsonist implements Offense {
    public PyroMove getInitialPosition() {
        return new PyroMove(0, 0, false);
    }

    public PyroMove move() {
        Matchbox.Board board = Matchbox.board();
        List<Matchbox.Cell> trees = board.cells(Game.UNBURNT_TREE);
        if (trees.isEmpty()) {
            return null;
        }
        Matchbox.Cell here = board.pyro();
        Matchbox.Cell goal = Collections.min(trees, Comparator.comparingInt(tree -> here.distance(tree.x, tree.y)));
        Matchbox.mark(goal.x, goal.y, "goal");
        // Igniting comes first among the legal moves, so it wins on the goal itself.
        return Collections.min(board.legalPyroMoves(), Comparator.comparingInt(move -> goal.distance(move.getXPos(), move.getYPos())));
    }
}

/** Chases the Pyromaniac, with a random move now and then so that it is hard to predict. */
class Chaser implements Defense {
    public FighterMove getInitialPosition(int fighter) {
        return new FighterMove(fighter == 1 ? 6 : 7, 7, false);
    }

    public FighterMove move(int fighter) {
        Matchbox.Board board = Matchbox.board();
        List<FighterMove> moves = board.legalFighterMoves(fighter);
        Matchbox.Cell pyro = board.pyro();
        if (pyro == null || Matchbox.rng().below(100) < Matchbox.param("slips", 10)) {
            return Matchbox.rng().choice(moves);
        }
        return Collections.min(moves, Comparator.comparingInt(move -> pyro.distance(move.getXPos(), move.getYPos())));
    }
}

/** Steps onto any stranger beside it. It copies its opponent, until it has been cheated three times. */
class Hunter implements Critter {
    private static final int[] WAYS = {NORTH, SOUTH, EAST, WEST};
    private static final int[] DX = {0, 0, 1, -1};
    private static final int[] DY = {-1, 1, 0, 0};

    private int cheated;

    public char getChar() {
        return 'W';
    }

    public int getMove(int x, int y) {
        for (int way = 0; way < 4; way++) {
            if (CritterModel.neighbor(DX[way], DY[way]) != null && !Matchbox.view().isMine(DX[way], DY[way])) {
                return WAYS[way];
            }
        }
        return WAYS[Matchbox.rng().below(4)];
    }

    @SuppressWarnings("rawtypes")
    public boolean decide(int lastgame, Class animal) {
        cheated += lastgame == 0 ? 1 : 0;
        return cheated < 3 && lastgame != 0;
    }

    public void dilemmaEnded(boolean cooperated) {
        cheated = 0;
    }
}
