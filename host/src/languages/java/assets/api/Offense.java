/** Moves the Pyromaniac. The host makes a new object of your class for every game. */
public interface Offense {
    /** Called once, first. Only {@code new PyroMove(0, 0, false)} is legal. */
    PyroMove getInitialPosition();

    /** The move in this step, or null to pass. {@link Game} tells what is on the board. */
    PyroMove move();
}
