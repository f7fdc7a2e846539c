import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;

/** What a student is told of a call that failed: what happened, a detail and advice, on a line or more each. */
final class Failures {
    // What fits in a reply, with the rest.
    private static final int MAX_FRAMES = 5;
    private static final int MAX_CHARS = 200;
    private static final int MAX_MOVES = 12;
    private static final String RULE =
            "A strategy can compute, read the clock and print. It may not use files, sockets, threads or other programs.";

    private Failures() {}

    /** No object can be made to play. Its message says why. */
    static final class Unplayable extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unplayable(String why) {
            super(why);
        }
    }

    /** A full heap is thrown again, since there may be no room to explain it. */
    static String explain(Throwable thrown, Loader loader) {
        Throwable error = thrown;
        while (isWrapper(error) && error.getCause() != null) {
            error = error.getCause();
        }
        if (error instanceof Unplayable) {
            return "could not be made\n.\n" + error.getMessage();
        }
        String message = message(error);
        boolean wantedThread = error instanceof OutOfMemoryError && message.contains("native thread");
        if (error instanceof OutOfMemoryError && !wantedThread) {
            throw (OutOfMemoryError) error;
        }
        List<StackTraceElement> frames = ownFrames(error, loader);
        StringBuilder trace = new StringBuilder();
        for (StackTraceElement frame : frames) {
            trace.append("  at " + frame.getClassName() + "." + frame.getMethodName() + "(" + place(frame) + ")\n");
        }
        if (error instanceof StackOverflowError) {
            return "overflowed its stack\n.\nLook for recursion that never ends" + recursion(error, loader) + ".";
        }
        String place = frames.isEmpty() ? "" : " at " + place(frames.get(0));
        if (wantedThread) {
            return "tried to start a thread\n" + place + ".\n" + trace + RULE;
        }
        String detail = message.isEmpty() ? place + "." : place + ": " + message;
        return "threw " + error.getClass().getSimpleName() + "\n" + detail + "\n" + trace + advice(error);
    }

    static String illegal(String chosen, List<String> moves) {
        String listed = String.join(", ", moves.subList(0, Math.min(moves.size(), MAX_MOVES)));
        String more = moves.size() > MAX_MOVES ? ", and " + (moves.size() - MAX_MOVES) + " more" : "";
        return "chose " + shortened(chosen) + ", which is not a legal move.\nThe legal moves were " + listed + more + ".";
    }

    private static boolean isWrapper(Throwable error) {
        return error instanceof InvocationTargetException || error instanceof ExceptionInInitializerError;
    }

    private static String message(Throwable error) {
        try {
            return error.getMessage() == null ? "" : shortened(error.getMessage());
        } catch (RuntimeException | StackOverflowError ownMethodFailed) {
            return "";
        }
    }

    private static String shortened(String text) {
        String line = String.valueOf(text).replace('\n', ' ').strip();
        return line.substring(0, Math.min(line.length(), MAX_CHARS));
    }

    private static List<StackTraceElement> ownFrames(Throwable error, Loader loader) {
        List<StackTraceElement> frames = new ArrayList<>();
        for (StackTraceElement frame : error.getStackTrace()) {
            if (loader.has(frame.getClassName()) && !frames.contains(frame) && frames.size() < MAX_FRAMES) {
                frames.add(frame);
            }
        }
        return frames;
    }

    /** Where the stack ran out is chance, so this names the first by name of the methods that recur. */
    private static String recursion(Throwable error, Loader loader) {
        List<StackTraceElement> seen = new ArrayList<>();
        String first = null;
        for (StackTraceElement frame : error.getStackTrace()) {
            String name = frame.getClassName() + "." + frame.getMethodName();
            if (loader.has(frame.getClassName()) && seen.contains(frame) && (first == null || name.compareTo(first) < 0)) {
                first = name;
            }
            seen.add(frame);
        }
        return first == null ? "" : ", in " + first;
    }

    private static String place(StackTraceElement frame) {
        return frame.getFileName() + ":" + frame.getLineNumber();
    }

    private static String advice(Throwable error) {
        boolean isLibrarys = error instanceof LinkageError || error instanceof InternalError || error instanceof ServiceConfigurationError;
        if (isLibrarys || error instanceof IOException || error.getCause() instanceof IOException) {
            return RULE + " Keep data in a .java file.";
        }
        return "An exception forfeits the game. Handle that case instead, or test for it first.";
    }
}
