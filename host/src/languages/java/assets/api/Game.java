/**
 * What is on the board now. x runs from 0 at the left to 7, and y from 0 at the top to 7. A cell off the board
 * throws ArrayIndexOutOfBoundsException.
 */
public class Game {
    public static final int NO_TREE = 0;
    public static final int UNBURNT_TREE = 1;
    public static final int IGNITED_TREE = -1;
    public static final int BURNING_TREE = -2;
    public static final int BURNT_TREE = -3;
    public static final int DOUSED_TREE = -4;

    public static final int UNOCCUPIED = 0;
    public static final int FIGHTER1 = 1;
    public static final int FIGHTER2 = 2;
    public static final int PYRO = 3;

    /** One of the six constants that end in TREE. */
    public static int getTreeStatus(int x, int y) {
        return Matchbox.shown.tree(x, y);
    }

    /** UNOCCUPIED, FIGHTER1, FIGHTER2 or PYRO. A captured Pyromaniac is on no cell. */
    public static int getOccupancyStatus(int x, int y) {
        return Matchbox.shown.occupant(x, y);
    }
}
