/** Moves both fighters, which are numbered 1 and 2. The host makes a new object of your class for every game. */
public interface Defense {
    /** Called once for each, first. Only (6,7) for fighter 1 and (7,7) for fighter 2 are legal. */
    FighterMove getInitialPosition(int fighter);

    /** One fighter's move in this step, or null to pass. For fighter 2, {@link Game} already shows fighter 1's. */
    FighterMove move(int fighter);
}
