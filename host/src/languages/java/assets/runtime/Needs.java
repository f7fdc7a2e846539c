import java.io.IOException;
import java.util.Set;
import java.util.TreeSet;

/** The parts of Java's library that read a file when first used. They are readied before the process is confined. */
final class Needs {
    /** Each part, and how the names begin of the classes that use it. */
    private static final String[][] PARTS = {
        {"time", "java/time/", "java/text/", "java/util/Date", "java/util/Calendar", "java/util/GregorianCalendar",
            "java/util/TimeZone", "java/util/Scanner", "java/util/Locale", "java/util/Formatter"},
        {"security", "java/security/", "java/util/UUID"},
        {"awt", "java/awt/Color", "java/awt/Dimension", "java/awt/Rectangle", "java/awt/Polygon", "java/awt/geom/"},
        {"logging", "java/util/logging/"},
        {"zip", "java/util/zip/"},
    };

    private Needs() {}

    /** Those that code which uses these classes has, with a space before each. */
    static String of(Set<String> classes) {
        Set<String> needs = new TreeSet<>();
        for (String used : classes) {
            for (String[] part : PARTS) {
                for (int at = 1; at < part.length; at++) {
                    if (used.startsWith(part[at])) {
                        needs.add(" " + part[0]);
                    }
                }
            }
        }
        return String.join("", needs);
    }

    static void meet(String needs) throws IOException {
        // This opens the file of all Java's classes for its loaders, which even String.format may need.
        Object.class.getModule().getResourceAsStream("java/lang/Runnable.class").close();
        if (needs.contains("time") || needs.contains("logging")) {
            java.time.zone.ZoneRulesProvider.getAvailableZoneIds();
            java.text.DateFormat.getInstance().format(new java.util.Date());
        }
        if (needs.contains("security")) {
            java.util.UUID.randomUUID();
        }
        if (needs.contains("awt")) {
            java.security.Security.getProperty("any");
            new java.awt.Rectangle(new java.awt.Dimension(java.awt.Color.RED.getRed(), 1));
        }
        if (needs.contains("logging")) {
            java.util.logging.Logger.getGlobal();
        }
        if (needs.contains("zip")) {
            new java.util.zip.Inflater().end();
        }
    }
}
