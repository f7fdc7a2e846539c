import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A course's own game, by way of its referee's library. rust/assets/foreign.rs is the other side of it. */
final class OwnGame {
    private static final int READ = 0, IMAGINE = 1, STATE = 2, VIEW = 3, MOVES = 4, PLAY = 5, DROP = 6;
    private static final byte[] NOTHING = {};
    /** The collector cannot see the library's memory, so an older game is dropped there, and played again if wanted. */
    private static final int MAX_HELD = 1024;

    private final ArrayDeque<Rules> held = new ArrayDeque<>();

    /** A view, and the legal moves in it. */
    static final class Position {
        final Matchbox.Value view;
        final List<String> moves;

        Position(byte[] packed) {
            List<?> both = (List<?>) call(READ, 0, 0, packed);
            view = new Matchbox.Value(both.get(0), packed);
            moves = texts(both.get(1));
        }
    }

    Matchbox.Imagined imagine(byte[] view, long seed) {
        Rules rules = new Rules(view, seed, new ArrayList<>());
        return rules.address() == 0 ? null : rules;
    }

    void dropAll() {
        while (!held.isEmpty()) {
            held.remove().drop();
        }
    }

    private final class Rules implements Matchbox.Imagined {
        private final byte[] start;
        private final long seed;
        private final List<Integer> played;
        private long address;
        private List<String> moves;

        Rules(byte[] start, long seed, List<Integer> played) {
            this.start = start;
            this.seed = seed;
            this.played = played;
        }

        @Override
        public Matchbox.Imagined copy() {
            return new Rules(start, seed, new ArrayList<>(played));
        }

        @Override
        public boolean isOver() {
            return turn() < 0;
        }

        @Override
        public int turn() {
            Object side = ((List<?>) ask(STATE, 0)).get(0);
            return side == null ? -1 : ((Number) side).intValue();
        }

        @Override
        public long score(int side) {
            return ((Number) ((List<?>) ((List<?>) ask(STATE, 0)).get(1)).get(side)).longValue();
        }

        @Override
        public Matchbox.Value view(int side) {
            if (side != 0 && side != 1) {
                throw new IllegalArgumentException("the sides are 0 and 1, and there is no side " + side);
            }
            return new Position((byte[]) ask(VIEW, side)).view;
        }

        @Override
        public List<String> moves() {
            return new ArrayList<>(legal());
        }

        @Override
        public void play(String move) {
            int place = legal().indexOf(move);
            if (place < 0) {
                throw new IllegalArgumentException(move + " is not among " + moves);
            }
            ask(PLAY, place);
            played.add(place);
            moves = null;
        }

        private List<String> legal() {
            if (moves == null) {
                moves = texts(ask(MOVES, 0));
            }
            return moves;
        }

        private Object ask(int operation, int number) {
            return call(operation, address(), number, NOTHING);
        }

        /** 0 if the game cannot be imagined. */
        long address() {
            if (address == 0 && (address = ((Number) call(IMAGINE, 0, seed, start)).longValue()) != 0) {
                held.add(this);
                if (held.size() > MAX_HELD) {
                    held.remove().drop();
                }
                for (int place : played) {
                    call(PLAY, address, place, NOTHING);
                }
            }
            return address;
        }

        void drop() {
            call(DROP, address, 0, NOTHING);
            address = 0;
        }
    }

    private static Object call(int operation, long game, long number, byte[] given) {
        byte[] answer = Worker.referee(operation, game, number, given);
        if (answer == null) {
            throw new IllegalStateException("the game's own code panicked");
        }
        return read(ByteBuffer.wrap(answer).order(ByteOrder.LITTLE_ENDIAN));
    }

    private static List<String> texts(Object list) {
        List<String> texts = new ArrayList<>();
        for (Object text : (List<?>) list) {
            texts.add((String) text);
        }
        return texts;
    }

    private static Object read(ByteBuffer rest) {
        byte tag = rest.get();
        switch (tag) {
            case 'N':
                return null;
            case 'T':
            case 'F':
                return tag == 'T';
            case 'i':
                return rest.getInt();
            case 'g':
                return rest.getDouble();
            case 'l':
                return readLarge(rest);
            case 's':
            case 'u':
                byte[] bytes = new byte[rest.getInt()];
                rest.get(bytes);
                return tag == 's' ? bytes : new String(bytes, StandardCharsets.UTF_8);
            case '{':
                Map<String, Object> fields = new LinkedHashMap<>();
                while (rest.get(rest.position()) != '0') {
                    fields.put(String.valueOf(read(rest)), read(rest));
                }
                rest.get();
                return fields;
            default:
                List<Object> items = new ArrayList<>();
                for (int left = rest.getInt(); left > 0; left--) {
                    items.add(read(rest));
                }
                return items;
        }
    }

    /** In digits of 15 bits, whose count has its sign. */
    private static BigInteger readLarge(ByteBuffer rest) {
        int count = rest.getInt();
        BigInteger size = BigInteger.ZERO;
        for (int digit = 0; digit < Math.abs(count); digit++) {
            size = size.or(BigInteger.valueOf(rest.getShort()).shiftLeft(15 * digit));
        }
        return count < 0 ? size.negate() : size;
    }
}
