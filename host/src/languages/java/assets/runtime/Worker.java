import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Plays one game after another for the host, which calls it from java/resident.rs. Each call returns what
 * protocol.rs calls a response. Only a full heap makes one throw.
 */
final class Worker extends Matchbox.Host {
    private static final int START = 1, MOVE = 2, SYMBOL = 3, WALK = 4, DECIDE = 5, ENDED = 6;
    private static final byte DONE = 1, FAILED = 2, ILLEGAL = 5;
    private static final int GAMES_BETWEEN_COLLECTIONS = 100;
    private static final byte[] ANSWER = new byte[13];

    private static Worker game;
    private static int games;
    private static long firstHeap;

    private final Loader loader;
    private final List<Object> players = new ArrayList<>();
    private final List<Matchbox.Rng> generators = new ArrayList<>();
    private int role;
    private OwnGame ownGame;

    private Worker(Loader loader) {
        this.loader = loader;
    }

    static native void print(byte[] bytes);

    /** Negative where there is no limit. */
    static native long nanosLeft();

    static native boolean isWatched();

    static native void putMark(int x, int y, byte[] text);

    static native byte[] valueOf(byte[] param);

    /** Null if the game panicked. */
    static native byte[] referee(int operation, long game, long number, byte[] given);

    /** Before the process is confined. */
    static byte[] start(byte[] needs) throws IOException {
        System.setIn(InputStream.nullInputStream());
        Needs.meet(needs == null ? "" : new String(needs, StandardCharsets.UTF_8));
        firstHeap = Runtime.getRuntime().totalMemory();
        return done(0, 0, 0);
    }

    static byte[] load(byte[] bundle, byte[] entropy) {
        game = new Worker(new Loader(bundle));
        Matchbox.host = game;
        Matchbox.shown = new Matchbox.Board();
        Matchbox.seen = null;
        MatchboxChance.seed(new Matchbox.Rng(entropy));
        PrintStream output = new PrintStream(new Output(), false, StandardCharsets.UTF_8);
        System.setOut(output);
        System.setErr(output);
        return done(0, 0, 0);
    }

    static byte[] create(int role, byte[] seed) {
        Matchbox.chance = new Matchbox.Rng(seed);
        game.generators.add(Matchbox.chance);
        game.role = role;
        try {
            // In forest fire it waits for the first board, at which a constructor may look.
            game.players.add(role <= Loader.DEFENSE ? null : game.loader.create(role));
            return done(0, 0, 0);
        } catch (Throwable error) {
            return failed(error);
        }
    }

    static byte[] ask(int instance, int operation, int detail, long a, long b, long c, long d, long e, long f, byte[] view) {
        Matchbox.chance = game.generators.get(instance);
        Object player = game.players.get(instance);
        try {
            if (operation <= MOVE) {
                Matchbox.shown.set(a, b, c, d, e, f);
                if (player == null) {
                    player = game.loader.create(game.role);
                    game.players.set(instance, player);
                }
                return detail == 0 ? asOffense((Offense) player, operation) : asDefense((Defense) player, operation, detail);
            }
            if (operation > ENDED) {
                return game.asPlayer((Matchbox.Player) player, view);
            }
            if (operation == WALK || operation == DECIDE) {
                Matchbox.seen = new Matchbox.View((int) a, (int) b, (int) c, (int) d, e, detail >> 8 > 7);
            }
            return game.asCritter((Critter) player, operation, detail);
        } catch (Throwable error) {
            return failed(error);
        }
    }

    /** Answers 1 if this JVM is still small enough to keep. */
    static byte[] leave() {
        if (game.ownGame != null) {
            game.ownGame.dropAll();
        }
        game = null;
        Matchbox.host = null;
        if (Runtime.getRuntime().totalMemory() > 2 * firstHeap) {
            return done(0, 0, 0);
        }
        // Earlier games' classes go now, and not in a later game's time.
        if (++games % GAMES_BETWEEN_COLLECTIONS == 0) {
            System.gc();
        }
        return done(1, 0, 0);
    }

    private static byte[] asOffense(Offense offense, int operation) {
        PyroMove move = operation == START ? offense.getInitialPosition() : offense.move();
        return move == null ? pass(operation) : done(move.getIgnite() ? 2 : 1, move.getXPos(), move.getYPos());
    }

    private static byte[] asDefense(Defense defense, int operation, int fighter) {
        FighterMove move = operation == START ? defense.getInitialPosition(fighter) : defense.move(fighter);
        return move == null ? pass(operation) : done(move.getDouse() ? 2 : 1, move.getXPos(), move.getYPos());
    }

    private static byte[] pass(int operation) {
        String wanted = "the first cell: (0,0) for the Pyromaniac, (6,7) for fighter 1 and (7,7) for fighter 2";
        return operation == START ? wrongAnswer(null, wanted) : done(0, 0, 0);
    }

    private byte[] asCritter(Critter critter, int operation, int detail) {
        if (operation == SYMBOL) {
            char symbol = critter.getChar();
            return Character.isSurrogate(symbol) ? wrongAnswer("half a character", "one such as 'W'") : done(symbol, 0, 0);
        }
        if (operation == DECIDE) {
            int last = detail & 255;
            return done(critter.decide(last == 0 ? -1 : last == 1 ? 1 : 0, animal(detail >> 8 & 7)) ? 0 : 1, 0, 0);
        }
        if (operation == ENDED) {
            critter.dilemmaEnded(detail == 0);
            return done(0, 0, 0);
        }
        int way = critter.getMove(Matchbox.seen.x, Matchbox.seen.y);
        int code = way == Critter.NORTH ? 0 : way == Critter.SOUTH ? 1 : way == Critter.EAST ? 2 : way == Critter.WEST ? 3 : -1;
        return code < 0 ? wrongAnswer(way, "NORTH, SOUTH, EAST or WEST") : done(code, 0, 0);
    }

    private byte[] asPlayer(Matchbox.Player player, byte[] view) {
        OwnGame.Position position = new OwnGame.Position(view);
        List<String> moves = position.moves;
        String chosen = player.move(position.view, new ArrayList<>(moves));
        int place = moves.indexOf(chosen);
        if (place < 0) {
            return text(ILLEGAL, Failures.illegal(chosen, moves));
        }
        // The referee knows a move by the FNV-1a hash of its text.
        long hash = 0xCBF29CE484222325L;
        for (byte one : chosen.getBytes(StandardCharsets.UTF_8)) {
            hash = (hash ^ one & 255) * 0x100000001B3L;
        }
        return done(place, (int) hash, (int) (hash >>> 32));
    }

    private static byte[] done(int value, int x, int y) {
        ANSWER[0] = DONE;
        for (int at = 0; at < 4; at++) {
            ANSWER[1 + at] = (byte) (value >> 8 * at);
            ANSWER[5 + at] = (byte) (x >> 8 * at);
            ANSWER[9 + at] = (byte) (y >> 8 * at);
        }
        return ANSWER;
    }

    private static byte[] wrongAnswer(Object answer, String wanted) {
        return text(FAILED, "returned " + answer + "\n.\nIt must return " + wanted + ".");
    }

    private static byte[] failed(Throwable error) {
        return text(FAILED, Failures.explain(error, game.loader));
    }

    private static byte[] text(byte tag, String text) {
        return ((char) tag + text).getBytes(StandardCharsets.UTF_8);
    }

    @Override
    double timeLeft() {
        long nanos = nanosLeft();
        return nanos < 0 ? Double.POSITIVE_INFINITY : nanos / 1e9;
    }

    @Override
    void mark(int x, int y, Object text) {
        if (isWatched()) {
            putMark(x, y, String.valueOf(text).getBytes(StandardCharsets.UTF_8));
        }
    }

    @Override
    String param(String name) {
        byte[] value = valueOf(name.getBytes(StandardCharsets.UTF_8));
        return value == null ? null : new String(value, StandardCharsets.UTF_8);
    }

    @Override
    Class<?> animal(int kind) {
        return kind == 0 ? null : loader.animal(kind);
    }

    @Override
    Matchbox.Imagined imagine(byte[] view, long seed) {
        if (ownGame == null) {
            ownGame = new OwnGame();
        }
        return ownGame.imagine(view, seed);
    }

    private static final class Output extends OutputStream {
        @Override
        public void write(int one) {
            print(new byte[] {(byte) one});
        }

        @Override
        public void write(byte[] bytes, int start, int count) {
            print(Arrays.copyOfRange(bytes, start, start + count));
        }
    }
}
