/** What the critter that is being asked can see. */
@SuppressWarnings("rawtypes")
public class CritterModel {
    /** The class of the animal dx cells to the east and dy to the south, each from -1 to 1; null if there is none. */
    public static Class neighbor(int dx, int dy) {
        return Matchbox.host.animal(Matchbox.view().animal(dx, dy) & 7);
    }

    /** The same, counting from (x, y). It is null for any cell that is not beside the critter. */
    public static Class neighbor(int x, int y, int dx, int dy) {
        Matchbox.View view = Matchbox.view();
        Matchbox.View.requireInSight(dx, dy);
        int east = Math.floorMod(x + dx - view.x + 1, view.width) - 1;
        int south = Math.floorMod(y + dy - view.y + 1, view.height) - 1;
        return east <= 1 && south <= 1 ? neighbor(east, south) : null;
    }
}
