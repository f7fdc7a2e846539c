/** A move of the Pyromaniac: a step to a neighbouring cell, or igniting the tree that it stands on. */
public class PyroMove {
    private final int x;
    private final int y;
    private final boolean ignite;

    /** To ignite, give its own cell and true. Its own cell and false is a pass. */
    public PyroMove(int x, int y, boolean ignite) {
        this.x = x;
        this.y = y;
        this.ignite = ignite;
    }

    public int getXPos() {
        return x;
    }

    public int getYPos() {
        return y;
    }

    public boolean getIgnite() {
        return ignite;
    }

    @Override
    public String toString() {
        return "PyroMove(" + x + ", " + y + ", " + ignite + ")";
    }
}
