/** A move of a fighter: a step to a neighbouring cell, or dousing the tree that it stands on. */
public class FighterMove {
    private final int x;
    private final int y;
    private final boolean douse;

    /** To douse, give its own cell and true. Its own cell and false is a pass. */
    public FighterMove(int x, int y, boolean douse) {
        this.x = x;
        this.y = y;
        this.douse = douse;
    }

    public int getXPos() {
        return x;
    }

    public int getYPos() {
        return y;
    }

    public boolean getDouse() {
        return douse;
    }

    @Override
    public String toString() {
        return "FighterMove(" + x + ", " + y + ", " + douse + ")";
    }
}
