/** Numbers by chance. The host seeds them for each game, so the same --seed plays the same game. */
public class UniformRandom {
    // Park and Miller's "minimal standard", so that a seed of your own gives what the course's class gave.
    private static final long MODULUS = Integer.MAX_VALUE;
    private static final long MULTIPLIER = 48271;

    private static long state = 1;

    public static void set_seed(long seed) {
        long within = Math.floorMod(seed, MODULUS);
        state = within == 0 ? 1 : within;
    }

    /** More than 0 and less than 1. */
    public static double uniform() {
        state = state * MULTIPLIER % MODULUS;
        return (double) state / MODULUS;
    }

    /** Between low and high. */
    public static double uniform(double low, double high) {
        return low < high ? low + (high - low) * uniform() : emptyRange(low, high);
    }

    /** A whole number from low to high, both included. */
    public static long uniform(long low, long high) {
        if (low == high) {
            return low;
        }
        return low < high ? low + (long) ((high - low + 1) * uniform()) : emptyRange(low, high);
    }

    private static long emptyRange(Object low, Object high) {
        System.out.println("UniformRandom has nothing between " + low + " and " + high + ", and gives 0.");
        return 0;
    }
}
