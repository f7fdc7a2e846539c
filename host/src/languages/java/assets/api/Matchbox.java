import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * All that Matchbox adds to the handouts' classes: a board to look ahead on, tools, and a course's own game. Leave
 * these files as they are. They are here for your editor and your tests, and the host plays with its own copies.
 */
public final class Matchbox {
    static Host host = new Host();
    static Board shown = new Board();
    static View seen;
    static Rng chance = new Rng(0);

    private Matchbox() {}

    /** A copy of the board that {@link Game} describes, to try moves on. */
    public static Board board() {
        return shown.copy();
    }

    /** Makes {@link Game} describe this board, for a test. The host sets it again before each call. */
    public static void show(Board board) {
        shown = board.copy();
    }

    /** Where the critter that is being asked stands. */
    public static View view() {
        if (seen == null) {
            throw new IllegalStateException("a critter can look around only in getMove and decide");
        }
        return seen;
    }

    /** The generator that this strategy would have in any other language. Math.random() repeats with the seed too. */
    public static Rng rng() {
        return chance;
    }

    /** The seconds that this call may still use, by the clock that the host charges. Stop with 0.1 to spare. */
    public static double timeLeft() {
        return host.timeLeft();
    }

    /** Shows a short text on a cell at this move, in --html and --watch. The class's site never shows it. */
    public static void mark(int x, int y, Object text) {
        host.mark(x, y, text);
    }

    /** A constant that can be set without an edit, as in host compare beavis:depth=3 beavis. */
    public static int param(String name, int usual) {
        String value = host.param(name);
        return value == null ? usual : Integer.parseInt(value);
    }

    public static double param(String name, double usual) {
        String value = host.param(name);
        return value == null ? usual : Double.parseDouble(value);
    }

    public static boolean param(String name, boolean usual) {
        String value = host.param(name);
        return value == null ? usual : value.equals("true");
    }

    public static String param(String name, String usual) {
        return Objects.requireNonNullElse(host.param(name), usual);
    }

    /** A source of chance. It is ChaCha8, as in every other language. */
    public static final class Rng {
        private static final int[] CONSTANTS = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};

        private final int[] start = Arrays.copyOf(CONSTANTS, 16);
        private final int[] words = new int[16];
        private int used = 16;

        /** For a test or a simulation of your own. Equal seeds give equal numbers. */
        public Rng(long seed) {
            start[4] = (int) seed;
            start[5] = (int) (seed >>> 32);
        }

        Rng(byte[] key) {
            for (int at = 0; at < 32; at++) {
                start[4 + at / 4] |= (key[at] & 255) << at % 4 * 8;
            }
        }

        /** A whole number from 0 to bound - 1, each as likely as any other. */
        public int below(int bound) {
            if (bound < 1) {
                throw new IllegalArgumentException("below(" + bound + ") has no number to choose from");
            }
            while (true) {
                long wide = next() * bound;
                long low = wide & 0xFFFFFFFFL;
                if (low >= bound || low >= (1L << 32) % bound) {
                    return (int) (wide >>> 32);
                }
            }
        }

        /** One of these, each as likely as any other. */
        public <T> T choice(List<T> items) {
            return items.get(below(items.size()));
        }

        long next() {
            if (used == 16) {
                refill();
            }
            return words[used++] & 0xFFFFFFFFL;
        }

        private void refill() {
            System.arraycopy(start, 0, words, 0, 16);
            for (int round = 0; round < 8; round++) {
                int slant = round % 2;
                for (int a = 0; a < 4; a++) {
                    mix(a, 4 + (a + slant) % 4, 8 + (a + 2 * slant) % 4, 12 + (a + 3 * slant) % 4);
                }
            }
            for (int at = 0; at < 16; at++) {
                words[at] += start[at];
            }
            used = 0;
            if (++start[12] == 0) {
                start[13]++;
            }
        }

        private void mix(int a, int b, int c, int d) {
            int[] w = words;
            w[d] = Integer.rotateLeft(w[d] ^ (w[a] += w[b]), 16);
            w[b] = Integer.rotateLeft(w[b] ^ (w[c] += w[d]), 12);
            w[d] = Integer.rotateLeft(w[d] ^ (w[a] += w[b]), 8);
            w[b] = Integer.rotateLeft(w[b] ^ (w[c] += w[d]), 7);
        }
    }

    // Forest fire

    /** A square of the board. */
    public static final class Cell {
        public final int x;
        public final int y;

        public Cell(int x, int y) {
            this.x = x;
            this.y = y;
        }

        /** The number of moves from here to there. */
        public int distance(int toX, int toY) {
            return Math.abs(x - toX) + Math.abs(y - toY);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Cell && ((Cell) other).distance(x, y) == 0;
        }

        @Override
        public int hashCode() {
            return x + 8 * y;
        }

        @Override
        public String toString() {
            return "(" + x + "," + y + ")";
        }
    }

    /**
     * The forest and the three pieces on it. One step of the game is advanceFire, the Pyromaniac's move, and then the
     * moves of fighters 1 and 2.
     */
    public static final class Board {
        private static final int CAPTURED = 64;
        private static final long LEFT_COLUMN = 0x0101010101010101L;
        private static final String SYMBOLS = "D#Bi.T";
        private static final String PIECES = " 12P";

        // A set of cells has a bit for each, row by row. A piece's place is that of its bit.
        long unburnt;
        long ignited;
        long burning;
        long burnt;
        long doused;
        int pyro;
        int one = 62;
        int two = 63;

        /** The start of a game with no trees. */
        public Board() {}

        /** The start of a game on the usual random forest. */
        public static Board random(Rng rng) {
            Board board = new Board();
            for (int at = 0; at < 64; at++) {
                board.unburnt |= rng.below(2) == 0 ? 1L << at : 0;
            }
            return board;
        }

        /**
         * Reads a picture, as toString and a replay's "Copy board for a test" give it. A cell is . no tree, T unburnt,
         * i ignited, B burning, # burnt or D doused. P, 1 or 2 follows the cell on which the Pyromaniac or a fighter
         * stands. Where only fighters are drawn, the Pyromaniac is captured.
         */
        public static Board parse(String picture) {
            String marks = picture.replaceAll("(?m).*to move.*|^[ \\t0-7]+", "").replaceAll("\\s", "");
            if (!marks.matches("([.TiB#D][P12]?){64}")) {
                throw new IllegalArgumentException("a picture has 8 rows of 8 cells, each one of . T i B # D");
            }
            Board board = new Board();
            board.pyro = marks.matches(".*[12].*") ? CAPTURED : 0;
            int at = -1;
            for (char mark : marks.toCharArray()) {
                at += PIECES.indexOf(mark) < 0 ? 1 : 0;
                board.unburnt |= mark == 'T' ? 1L << at : 0;
                board.ignited |= mark == 'i' ? 1L << at : 0;
                board.burning |= mark == 'B' ? 1L << at : 0;
                board.burnt |= mark == '#' ? 1L << at : 0;
                board.doused |= mark == 'D' ? 1L << at : 0;
                board.pyro = mark == 'P' ? at : board.pyro;
                board.one = mark == '1' ? at : board.one;
                board.two = mark == '2' ? at : board.two;
            }
            return board;
        }

        public Board copy() {
            Board other = new Board();
            other.set(unburnt, ignited, burning, burnt, doused, pieces());
            return other;
        }

        /** As {@link Game#getTreeStatus}. */
        public int tree(int x, int y) {
            long bit = 1L << index(x, y);
            return (unburnt & bit) != 0 ? Game.UNBURNT_TREE
                    : (burnt & bit) != 0 ? Game.BURNT_TREE
                    : (doused & bit) != 0 ? Game.DOUSED_TREE
                    : (ignited & bit) != 0 ? Game.IGNITED_TREE
                    : (burning & bit) != 0 ? Game.BURNING_TREE : Game.NO_TREE;
        }

        /** As {@link Game#getOccupancyStatus}. */
        public int occupant(int x, int y) {
            int at = index(x, y);
            return at == one ? Game.FIGHTER1 : at == two ? Game.FIGHTER2 : at == pyro ? Game.PYRO : Game.UNOCCUPIED;
        }

        /** All the cells with this status, such as Game.UNBURNT_TREE, row by row. */
        public List<Cell> cells(int status) {
            List<Cell> cells = new ArrayList<>();
            for (int at = 0; at < 64; at++) {
                if (tree(at % 8, at / 8) == status) {
                    cells.add(cell(at));
                }
            }
            return cells;
        }

        /** The number of burnt trees: the Offense's score if the game ended now. */
        public int burned() {
            return Long.bitCount(burnt);
        }

        /** Where the Pyromaniac is, or null once it has been captured. The Offense is never shown null. */
        public Cell pyro() {
            return pyro == CAPTURED ? null : cell(pyro);
        }

        /** Where fighter 1 or 2 is. */
        public Cell fighter(int fighter) {
            return cell(place(fighter));
        }

        /** Whether the score can no longer change. The referee asks this after advanceFire. */
        public boolean isOver() {
            return (ignited | burning) == 0 && (pyro == CAPTURED || unburnt == 0);
        }

        /** Igniting, where that is allowed; then north, west, staying put, east and south. Empty once captured. */
        public List<PyroMove> legalPyroMoves() {
            List<PyroMove> moves = new ArrayList<>(6);
            if (isLegal(pyro, pyro % 8, pyro / 8, true, unburnt)) {
                moves.add(new PyroMove(pyro % 8, pyro / 8, true));
            }
            for (long left = steps(pyro); left != 0; left &= left - 1) {
                int to = Long.numberOfTrailingZeros(left);
                moves.add(new PyroMove(to % 8, to / 8, false));
            }
            return moves;
        }

        /** Dousing, where that is allowed; then north, west, staying put, east and south. */
        public List<FighterMove> legalFighterMoves(int fighter) {
            int here = place(fighter);
            List<FighterMove> moves = new ArrayList<>(6);
            if (isLegal(here, here % 8, here / 8, true, unburnt | ignited | burning)) {
                moves.add(new FighterMove(here % 8, here / 8, true));
            }
            for (long left = steps(here); left != 0; left &= left - 1) {
                int to = Long.numberOfTrailingZeros(left);
                moves.add(new FighterMove(to % 8, to / 8, false));
            }
            return moves;
        }

        /** The start of every step: burning trees become burnt, and ignited ones burn and ignite their neighbours. */
        public void advanceFire() {
            burnt |= burning;
            burning = ignited;
            ignited = beside(burning) & unburnt;
            unburnt ^= ignited;
        }

        /** Makes the Pyromaniac's move if it is legal, and says whether it was. Null is a pass. */
        public boolean tryPyroMove(PyroMove move) {
            if (move == null || !isLegal(pyro, move.getXPos(), move.getYPos(), move.getIgnite(), unburnt)) {
                return move == null;
            }
            pyro = index(move.getXPos(), move.getYPos());
            if (move.getIgnite()) {
                unburnt ^= 1L << pyro;
                ignited |= 1L << pyro;
            }
            return true;
        }

        /** Makes a fighter's move if it is legal, and says whether it was. Null is a pass. */
        public boolean tryFighterMove(int fighter, FighterMove move) {
            long standing = unburnt | ignited | burning;
            if (move == null || !isLegal(place(fighter), move.getXPos(), move.getYPos(), move.getDouse(), standing)) {
                return move == null;
            }
            int to = index(move.getXPos(), move.getYPos());
            if (move.getDouse()) {
                unburnt &= ~(1L << to);
                ignited &= ~(1L << to);
                burning &= ~(1L << to);
                doused |= 1L << to;
            }
            one = fighter == 1 ? to : one;
            two = fighter == 2 ? to : two;
            pyro = pyro == to ? CAPTURED : pyro;
            return true;
        }

        /**
         * Plays on from a copy as the referee does, for at most 100 steps, and returns the board at the end. It does
         * not call getInitialPosition. An illegal move throws IllegalStateException.
         */
        public Board playOut(Offense offense, Defense defense) {
            Board board = copy();
            Board before = shown;
            shown = board;
            for (int step = 0; step < 100; step++) {
                board.advanceFire();
                if (board.isOver()) {
                    break;
                }
                for (int fighter = board.pyro == CAPTURED ? 1 : 0; fighter <= 2; fighter++) {
                    host.beginTest();
                    Object move = fighter == 0 ? offense.move() : defense.move(fighter);
                    if (fighter == 0 ? !board.tryPyroMove((PyroMove) move) : !board.tryFighterMove(fighter, (FighterMove) move)) {
                        shown = before;
                        throw new IllegalStateException(move + " is not legal on\n" + board);
                    }
                }
            }
            shown = before;
            return board;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Board && Arrays.equals(words(), ((Board) other).words());
        }

        @Override
        public int hashCode() {
            return Arrays.hashCode(words());
        }

        @Override
        public String toString() {
            StringBuilder text = new StringBuilder("   0  1  2  3  4  5  6  7");
            for (int y = 0; y < 8; y++) {
                text.append('\n').append(y).append(' ');
                for (int x = 0; x < 8; x++) {
                    text.append(' ').append(SYMBOLS.charAt(tree(x, y) - Game.DOUSED_TREE));
                    text.append(PIECES.charAt(occupant(x, y)));
                }
            }
            return text.toString();
        }

        void set(long unburnt, long ignited, long burning, long burnt, long doused, long pieces) {
            this.unburnt = unburnt;
            this.ignited = ignited;
            this.burning = burning;
            this.burnt = burnt;
            this.doused = doused;
            pyro = (int) pieces & 255;
            one = (int) pieces >> 8 & 255;
            two = (int) pieces >> 16;
        }

        private long pieces() {
            return pyro | one << 8 | two << 16;
        }

        private long[] words() {
            return new long[] {unburnt, ignited, burning, burnt, doused, pieces()};
        }

        /** A piece may act on any of {@code targets} that it stands on. */
        private boolean isLegal(int here, int x, int y, boolean acts, long targets) {
            long allowed = steps(here) & (acts ? targets & 1L << here : -1L);
            return (x | y) >>> 3 == 0 && (allowed >>> x + 8 * y & 1) != 0;
        }

        private long steps(int here) {
            return here == CAPTURED ? 0 : beside(1L << here) & ~(1L << one | 1L << two) | 1L << here;
        }

        private int place(int fighter) {
            if (fighter != 1 && fighter != 2) {
                throw new IllegalArgumentException("the fighters are 1 and 2, and there is no fighter " + fighter);
            }
            return fighter == 1 ? one : two;
        }

        private static long beside(long cells) {
            return cells << 8 | cells >>> 8 | (cells & ~LEFT_COLUMN) >>> 1 | cells << 1 & ~LEFT_COLUMN;
        }

        private static Cell cell(int at) {
            return new Cell(at % 8, at / 8);
        }

        private static int index(int x, int y) {
            if ((x | y) >>> 3 != 0) {
                throw new ArrayIndexOutOfBoundsException(new Cell(x, y) + " is off the board: x and y run from 0 to 7");
            }
            return x + 8 * y;
        }
    }

    /** The player house, for {@link Board#playOut}: it acts on the tree that it stands on if it can, or else wanders. */
    public static final class House implements Offense, Defense {
        @Override
        public PyroMove getInitialPosition() {
            return new PyroMove(0, 0, false);
        }

        @Override
        public FighterMove getInitialPosition(int fighter) {
            return new FighterMove(5 + fighter, 7, false);
        }

        @Override
        public PyroMove move() {
            List<PyroMove> moves = shown.legalPyroMoves();
            moves.removeIf(move -> !move.getIgnite() && shown.pyro().distance(move.getXPos(), move.getYPos()) == 0);
            return moves.isEmpty() ? null : moves.get(0).getIgnite() ? moves.get(0) : chance.choice(moves);
        }

        @Override
        public FighterMove move(int fighter) {
            List<FighterMove> moves = shown.legalFighterMoves(fighter);
            moves.removeIf(move -> !move.getDouse() && shown.occupant(move.getXPos(), move.getYPos()) == fighter);
            return moves.get(0).getDouse() ? moves.get(0) : chance.choice(moves);
        }
    }

    // Critters

    /** Where a critter is, at (x, y) in a world of width by height. {@link CritterModel} tells who is near. */
    public static final class View {
        public final int x;
        public final int y;
        public final int width;
        public final int height;
        /** In decide, whether the opponent has the same author as you. */
        public final boolean opponentIsMine;

        private final long cells;

        View(int x, int y, int width, int height, long cells, boolean opponentIsMine) {
            this.x = x;
            this.y = y;
            this.width = width;
            this.height = height;
            this.cells = cells;
            this.opponentIsMine = opponentIsMine;
        }

        /** Whether an animal with the same author as you is dx cells to the east and dy to the south. */
        public boolean isMine(int dx, int dy) {
            return animal(dx, dy) > 7;
        }

        /** Its kind from 1, plus 8 for the same author; 0 for none. */
        int animal(int dx, int dy) {
            requireInSight(dx, dy);
            return (int) (cells >> 4 * (3 * dy + dx + 4)) & 15;
        }

        static void requireInSight(int dx, int dy) {
            if (dx < -1 || dx > 1 || dy < -1 || dy > 1) {
                throw new IllegalArgumentException(new Cell(dx, dy) + " is out of sight: dx and dy must be -1, 0 or 1");
            }
        }
    }

    // A course's own game

    /** Plays a course's own game, on either side. */
    public interface Player {
        /** One of {@code moves}, each of which is a text such as "Column(3)". Print both to see what they hold. */
        String move(Value view, List<String> moves);
    }

    /** The whole numbers in a move's text, in order. */
    public static List<Integer> numbers(String move) {
        List<Integer> numbers = new ArrayList<>();
        for (String word : move.split("[^\\w-]+")) {
            if (word.matches("-?\\d+")) {
                numbers.add(Integer.valueOf(word));
            }
        }
        return numbers;
    }

    /** A game that this view could have come from, or null if the course's game has no imagine. Only the host has one. */
    public static Imagined imagine(Value view) {
        if (view.packed == null) {
            throw new IllegalArgumentException("imagine needs a whole view, and this is a part of one");
        }
        return host.imagine(view.packed, chance.next());
    }

    /** A whole game of the course's own, to try moves in. */
    public interface Imagined {
        /** Another game like this one, with the same luck to come. */
        Imagined copy();

        boolean isOver();

        /** The side to move: 0 for the first and 1 for the second, or -1 once the game is over. */
        int turn();

        /** What that side would be shown. */
        Value view(int side);

        /** The legal moves of the side to move. */
        List<String> moves();

        /** Makes one of them, or throws IllegalArgumentException. */
        void play(String move);

        /** The higher wins. */
        long score(int side);
    }

    /**
     * A view, or a part of one. A struct has its fields by name, and a Vec or a tuple its items by place. A plain variant
     * is the text of its name, and any other has what it holds under that name.
     */
    public static final class Value {
        private final Object value;
        private final byte[] packed;

        Value(Object value, byte[] packed) {
            this.value = value;
            this.packed = packed;
        }

        public Value get(String field) {
            if (!has(field)) {
                throw new IllegalArgumentException("there is no " + field + " in " + this);
            }
            return new Value(((Map<?, ?>) value).get(field), null);
        }

        public Value get(int place) {
            return new Value(as(List.class, "list").get(place), null);
        }

        public boolean has(String field) {
            return value instanceof Map && ((Map<?, ?>) value).containsKey(field);
        }

        /** The names of a struct's fields, or the keys of a map as texts. */
        public List<String> fields() {
            List<String> fields = new ArrayList<>();
            for (Object field : as(Map.class, "struct").keySet()) {
                fields.add((String) field);
            }
            return fields;
        }

        /** Of a list. */
        public int size() {
            return as(List.class, "list").size();
        }

        /** Whether it is Rust's None. */
        public boolean isNull() {
            return value == null;
        }

        public int asInt() {
            return Math.toIntExact(asLong());
        }

        public long asLong() {
            return as(Number.class, "number").longValue();
        }

        public double asDouble() {
            return as(Number.class, "number").doubleValue();
        }

        public boolean asBoolean() {
            return as(Boolean.class, "boolean");
        }

        public String asText() {
            return as(String.class, "text");
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Value && Objects.equals(value, ((Value) other).value);
        }

        @Override
        public int hashCode() {
            return Objects.hashCode(value);
        }

        @Override
        public String toString() {
            return String.valueOf(value);
        }

        private <T> T as(Class<T> kind, String noun) {
            if (!kind.isInstance(value)) {
                throw new IllegalArgumentException(this + " is not a " + noun);
            }
            return kind.cast(value);
        }
    }

    /** As in a test. The host puts its own in its place. */
    static class Host {
        private long began = System.nanoTime();

        void beginTest() {
            began = System.nanoTime();
        }

        double timeLeft() {
            return Math.max(0, 3 - (System.nanoTime() - began) / 1e9);
        }

        void mark(int x, int y, Object text) {}

        String param(String name) {
            return null;
        }

        Class<?> animal(int kind) {
            return null;
        }

        Imagined imagine(byte[] view, long seed) {
            return null;
        }
    }
}
