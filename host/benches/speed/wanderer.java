// `wanderer.rs` as the handouts' students would write it.

class Wanderer implements Offense, Defense, Critter {
    private static final int[][] STEPS = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
    private static final int[] WAYS = {NORTH, SOUTH, EAST, WEST};

    private int x;
    private int y;

    public PyroMove getInitialPosition() {
        return new PyroMove(0, 0, false);
    }

    public FighterMove getInitialPosition(int fighter) {
        return new FighterMove(5 + fighter, 7, false);
    }

    public PyroMove move() {
        return step(Game.PYRO) ? new PyroMove(x, y, false) : null;
    }

    public FighterMove move(int fighter) {
        return step(fighter) ? new FighterMove(x, y, false) : null;
    }

    public char getChar() {
        return 'W';
    }

    public int getMove(int atX, int atY) {
        return WAYS[(int) (Math.random() * 4)];
    }

    @SuppressWarnings("rawtypes")
    public boolean decide(int lastgame, Class animal) {
        return lastgame != 0;
    }

    /** Looks over the board for the piece, and moves (x, y) from there to an empty cell. */
    private boolean step(int piece) {
        for (int i = 0; i < 8; i++) {
            for (int j = 0; j < 8; j++) {
                if (Game.getOccupancyStatus(i, j) == piece) {
                    x = i;
                    y = j;
                }
            }
        }
        int first = (int) UniformRandom.uniform(0L, 3L);
        for (int turn = 0; turn < 4; turn++) {
            int toX = x + STEPS[(first + turn) % 4][0];
            int toY = y + STEPS[(first + turn) % 4][1];
            if (toX >= 0 && toX < 8 && toY >= 0 && toY < 8 && Game.getOccupancyStatus(toX, toY) == Game.UNOCCUPIED) {
                x = toX;
                y = toY;
                return true;
            }
        }
        return false;
    }
}
