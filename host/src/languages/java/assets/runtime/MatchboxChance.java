import java.util.Collections;
import java.util.List;
import java.util.Random;

/** What ClassFile sends a student's code to in place of Java's own chance, so that a game repeats with its seed. */
public final class MatchboxChance {
    private static Random source;
    private static int hashes;

    private MatchboxChance() {}

    static void seed(Matchbox.Rng entropy) {
        source = new Random(entropy.next() << 32 | entropy.next());
        UniformRandom.set_seed(entropy.next());
        hashes = 0;
    }

    public static double random() {
        return source.nextDouble();
    }

    public static void shuffle(List<?> list) {
        Collections.shuffle(list, source);
    }

    public static Random newRandom() {
        return new Random(source.nextLong());
    }

    /** An object's hash, given the one that it has, which is 0 at first. */
    public static int hash(int known) {
        return known != 0 ? known : ++hashes * 0x9E3779B9 >>> 1 | 1;
    }
}
