/** One animal. Each critter on the map is its own object, made with no arguments. */
public interface Critter {
    int NORTH = -1;
    int SOUTH = 3;
    int EAST = 8;
    int WEST = 11;

    /** The character that shows it on the map. */
    char getChar();

    /** NORTH, SOUTH, EAST or WEST, from the cell (x, y). North is y - 1, and the world wraps around. */
    int getMove(int x, int y);

    /**
     * One round of a Dilemma: true cooperates, and false defects. {@code lastgame} is -1 in the first round, and then
     * 1 if the opponent cooperated in the round before and 0 if not. {@code animal.getSimpleName()} is "Bird", "Frog",
     * "Mouse", "Turtle" or "Wolf".
     */
    @SuppressWarnings("rawtypes")
    boolean decide(int lastgame, Class animal);

    /** Tells you that the Dilemma is over, and whether the opponent cooperated in its last round. */
    default void dilemmaEnded(boolean cooperated) {}
}
