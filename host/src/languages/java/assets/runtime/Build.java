import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * Compiles a student's files into one bundle, and runs none of them: Build FOLDER COUNT OUTPUT. The folder has 0.name
 * and 0.text for the main file, and so on, which spares the JVM any path that its system could misread.
 *
 * <p>A bundle is a line with the JDK's version, "keep" or "fresh" and its Needs; the labels of its params; a zero byte;
 * and then for each class its name, its bytes, and whether the main file has it.
 */
final class Build {
    /** Joining texts by invokedynamic would make new classes in every game. */
    private static final List<String> OPTIONS = List.of(
            "-proc:none", "-implicit:none", "-g", "-nowarn", "-Xlint:none", "-Xmaxerrs", "10", "-XDstringConcat=inline");

    private static final Pattern PACKAGE = Pattern.compile("(?m)(?<=^|\\*/)[ \\t]*package[ \\t]+([^\\s;]+)[ \\t]*;");
    private static final Pattern IMPORT = Pattern.compile("\\bimport[ \\t]+([^\\s;]+)\\.([^\\s;.]+)[ \\t]*;");
    private static final Pattern JAVAS_OWN = Pattern.compile("(java|javax|jdk|sun)\\..*");
    private static final Pattern PARAM = Pattern.compile("\\bparam\\(\\s*\"([^\"\\x00]*)\"\\s*,\\s*\"?([^\"),\\x00]*)");

    private static final Pattern FORMATS_TIME = Pattern.compile("%[\\d$<-]*[tT][a-zA-Z]");

    private Build() {}

    public static void main(String[] arguments) throws IOException, URISyntaxException {
        List<Text> sources = new ArrayList<>();
        for (int at = 0; at < Integer.parseInt(arguments[1]); at++) {
            String name = Files.readString(Path.of(arguments[0], at + ".name"));
            sources.add(new Text(name, Files.readString(Path.of(arguments[0], at + ".text"))));
        }
        leavePackages(sources);
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        Classes classes = new Classes(javac.getStandardFileManager(null, null, null), sources.get(0));
        PrintWriter errors = new PrintWriter(System.err, true, StandardCharsets.UTF_8);
        if (!javac.getTask(errors, classes, null, OPTIONS, null, sources).call()) {
            errors.flush();
            System.exit(1);
        }
        Files.write(Path.of(arguments[2]), bundle(sources, classes));
    }

    /** The API is in the unnamed package, which no other can see. An editor often puts a student's classes in one. */
    private static void leavePackages(List<Text> sources) {
        Set<String> packages = new TreeSet<>();
        for (Text source : sources) {
            Matcher line = PACKAGE.matcher(source.text);
            if (line.find()) {
                packages.add(line.group(1));
                source.text = line.replaceFirst("");
            }
        }
        for (Text source : sources) {
            source.text = IMPORT.matcher(source.text).replaceAll(line -> {
                // A package of which this role uses nothing is not among its files.
                boolean mayBeUnused = line.group(2).equals("*") && !JAVAS_OWN.matcher(line.group(1)).matches();
                return packages.contains(line.group(1)) || mayBeUnused ? "" : "$0";
            });
        }
    }

    private static byte[] bundle(List<Text> sources, Classes classes) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(body);
        Set<String> used = new TreeSet<>();
        boolean mayKeep = true;
        for (Map.Entry<String, ByteArrayOutputStream> one : classes.written.entrySet()) {
            ClassFile file = new ClassFile(one.getValue().toByteArray());
            mayKeep &= Harmless.is(file, classes.written.keySet());
            file.members.forEach(member -> used.add(member.owner));
            for (byte[] field : List.of(one.getKey().getBytes(StandardCharsets.UTF_8), file.repeatable())) {
                out.writeInt(field.length);
                out.write(field);
            }
            out.writeBoolean(classes.ofMain.contains(one.getKey()));
        }
        if (sources.stream().anyMatch(source -> FORMATS_TIME.matcher(source.text).find())) {
            used.add("java/util/Calendar");
        }
        StringBuilder header = new StringBuilder("matchbox-java " + Runtime.version().feature());
        header.append(mayKeep ? " keep" : " fresh").append(Needs.of(used)).append('\n');
        for (Text source : sources) {
            for (Matcher param = PARAM.matcher(source.text); param.find(); ) {
                header.append("\1matchbox-param\1" + param.group(1) + "\1" + param.group(2).strip() + "\1");
            }
        }
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        whole.write((header + "\0").getBytes(StandardCharsets.UTF_8));
        body.writeTo(whole);
        return whole.toByteArray();
    }

    private static final class Text extends SimpleJavaFileObject {
        private final String path;
        private String text;

        Text(String path, String text) throws URISyntaxException {
            super(new URI("text", null, "/" + path, null), Kind.SOURCE);
            this.path = path;
            this.text = text;
        }

        @Override
        public String getName() {
            return path;
        }

        @Override
        public CharSequence getCharContent(boolean ignoresErrors) {
            return text;
        }

        /** A course system may have renamed the file, so a public class can be in any. */
        @Override
        public boolean isNameCompatible(String name, Kind kind) {
            return kind == Kind.SOURCE && !name.endsWith("-info");
        }
    }

    private static final class Classes extends ForwardingJavaFileManager<JavaFileManager> {
        final Map<String, ByteArrayOutputStream> written = new TreeMap<>();
        final Set<String> ofMain = new TreeSet<>();
        private final Text main;

        Classes(JavaFileManager usual, Text main) {
            super(usual);
            this.main = main;
        }

        @Override
        public JavaFileObject getJavaFileForOutput(Location place, String name, JavaFileObject.Kind kind, FileObject source) {
            if (source == main) {
                ofMain.add(name);
            }
            return new SimpleJavaFileObject(URI.create("class:/" + written.size()), kind) {
                @Override
                public OutputStream openOutputStream() {
                    written.put(name, new ByteArrayOutputStream());
                    return written.get(name);
                }
            };
        }
    }
}
