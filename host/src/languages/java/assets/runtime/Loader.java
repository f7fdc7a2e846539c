import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One student's classes, for one game, so that their statics last no longer. Build writes the bundle that it reads. */
final class Loader extends ClassLoader {
    static final int DEFENSE = 1;

    private static final String[] ROLES = {"Offense", "Defense", "Bird", "Frog", "Mouse", "Turtle", "Wolf", "Player"};
    private static final int PLAYER = 7;

    private final Map<String, byte[]> classes = new HashMap<>();
    private final List<String> ofMainFile = new ArrayList<>();
    private final Class<?>[] animals = {null, Bird.class, Frog.class, Mouse.class, Turtle.class, Wolf.class};
    private Constructor<?> constructor;

    Loader(byte[] bundle) {
        super(getPlatformClassLoader());
        ByteBuffer rest = ByteBuffer.wrap(bundle);
        while (rest.get() != 0) {
            // The header is the host's to read.
        }
        while (rest.hasRemaining()) {
            String name = new String(field(rest), StandardCharsets.UTF_8);
            classes.put(name, field(rest));
            if (rest.get() != 0) {
                ofMainFile.add(name);
            }
        }
    }

    boolean has(String name) {
        return classes.containsKey(name);
    }

    /** The student's own class for a kind, from 1, if they have one: they may compare with Bird.class. */
    Class<?> animal(int kind) {
        if (animals[kind].getClassLoader() != this && has(ROLES[DEFENSE + kind])) {
            animals[kind] = own(ROLES[DEFENSE + kind]);
        }
        return animals[kind];
    }

    Object create(int role) throws ReflectiveOperationException {
        if (constructor == null) {
            Class<?> strategy = strategy(role);
            try {
                constructor = strategy.getDeclaredConstructor();
            } catch (NoSuchMethodException absent) {
                throw new Failures.Unplayable(strategy.getName() + " needs a constructor that takes no arguments.");
            }
            constructor.setAccessible(true);
        }
        return constructor.newInstance();
    }

    /** The student's own come first, so that no name of theirs can clash with one of ours. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        return has(name) ? own(name) : getParent().loadClass(name);
    }

    private synchronized Class<?> own(String name) {
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, classes.get(name), 0, classes.get(name).length);
    }

    /** Of several, an outer class wins, then a public one, and then one that is named for the role. */
    private Class<?> strategy(int role) {
        Class<?> wanted = role == PLAYER ? Matchbox.Player.class : role > DEFENSE ? Critter.class
                : role == DEFENSE ? Defense.class : Offense.class;
        List<String> found = new ArrayList<>();
        int best = 0;
        for (String name : ofMainFile) {
            int kind = own(name).getModifiers();
            int fit = (name.contains("$") ? 0 : 8) + (Modifier.isPublic(kind) ? 4 : 0)
                    + (name.equals(ROLES[role]) ? 2 : 0) + (name.endsWith(ROLES[role]) ? 1 : 0);
            if (fit >= best && wanted.isAssignableFrom(own(name)) && !Modifier.isAbstract(kind)) {
                if (fit > best) {
                    found.clear();
                }
                best = fit;
                found.add(name);
            }
        }
        if (found.size() == 1) {
            return own(found.get(0));
        }
        throw new Failures.Unplayable(found.isEmpty() ? "No class in its file implements " + wanted.getSimpleName() + "."
                : String.join(" and ", found) + " could each play the " + ROLES[role] + ". Make one of them public.");
    }

    private static byte[] field(ByteBuffer rest) {
        byte[] bytes = new byte[rest.getInt()];
        rest.get(bytes);
        return bytes;
    }
}
