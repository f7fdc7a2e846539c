import java.util.Set;
import java.util.regex.Pattern;

/** Whether a class can leave nothing behind in a JVM once its loader is gone. Any doubt costs only a new JVM for each game. */
final class Harmless {
    /** Classes with no state that outlasts their objects, and ours, whose state Worker sets for each game. */
    private static final Pattern WHOLE = Pattern.compile(String.join("|",
            "\\[.*",
            "Offense|Defense|PyroMove|FighterMove|Game|UniformRandom|Critter|CritterModel|Matchbox(\\$\\w+)?",
            "java/lang/(Object|String|StringBuilder|StringBuffer|CharSequence|Math|StrictMath|Number|Integer|Long|Short|Byte)",
            "java/lang/(Double|Float|Boolean|Character|Enum|Record|Comparable|Iterable|Cloneable|Runnable|Throwable)",
            "java/(lang|util)/\\w*(Exception|Error)",
            "java/lang/invoke/LambdaMetafactory|java/lang/runtime/(ObjectMethods|SwitchBootstraps)",
            "java/util/(Array|Linked|Abstract)?List|java/util/(Hash|LinkedHash|Tree|Enum|Sorted|Navigable|Abstract)?(Set|Map)",
            "java/util/(Map\\$Entry|AbstractMap\\$Simple\\w+|Collection|Queue|Deque|ArrayDeque|PriorityQueue|Stack|Vector|Hashtable)",
            "java/util/(Iterator|ListIterator|Comparator|Arrays|Collections|Objects|Optional\\w*|BitSet|Random|StringJoiner)",
            "java/util/(function/\\w+|stream/((Int|Long|Double)?Stream|Collectors)|regex/(Pattern|Matcher))",
            "java/math/(BigInteger|BigDecimal|RoundingMode)|java/io/Serializable|java/awt/Point"));

    private static final Pattern SINGLE = Pattern.compile(String.join("|",
            "java/lang/System\\.(out|err|nanoTime|currentTimeMillis|arraycopy|lineSeparator|identityHashCode|exit)",
            "java/io/PrintStream\\.(print|println|printf|format|flush)",
            "java/lang/Class\\.(getSimpleName|getName|toString|isInstance|desiredAssertionStatus)",
            "java/lang/Thread\\.sleep",
            "java/util/concurrent/ThreadLocalRandom\\.(current|nextInt|nextLong|nextDouble|nextBoolean)"));

    /** The exceptions in the classes above. They go by name alone, since a student's own class may inherit one. */
    private static final Pattern LASTING = Pattern.compile("intern|parallel.*");

    /** Code that outlives a full stack or heap could use it to leave one of Java's own classes half made. */
    private static final Pattern MAY_BE_CAUGHT = Pattern.compile(".*Exception|java/lang/NoSuchFieldError");

    private Harmless() {}

    /** {@code own} are the names of all the student's classes. */
    static boolean is(ClassFile file, Set<String> own) {
        for (ClassFile.Member member : file.members) {
            boolean isListed = isWhole(member.owner, own) || SINGLE.matcher(member.owner + "." + member.name).matches();
            if (!isListed || LASTING.matcher(member.name).matches()) {
                return false;
            }
        }
        return file.interfaces.stream().allMatch(name -> isWhole(name, own))
                && file.caught.stream().allMatch(MAY_BE_CAUGHT.asMatchPredicate())
                && !file.methods.contains("finalize()V");
    }

    private static boolean isWhole(String name, Set<String> own) {
        return own.contains(name) || WHOLE.matcher(name).matches();
    }
}
