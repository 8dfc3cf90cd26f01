/** The splitmix64 generator. */
final class SplitMix {
    private long state;

    SplitMix() {}

    SplitMix(long seed) {
        state = seed;
    }

    /** Returns the next random number in [0, n). */
    int below(int n) {
        state += 0x9e3779b97f4a7c15L;
        return reduce(mix(state), n);
    }

    /** The generator's output function, which also serves as a hash. */
    static long mix(long z) {
        z = (z ^ z >>> 30) * 0xbf58476d1ce4e5b9L;
        z = (z ^ z >>> 27) * 0x94d049bb133111ebL;
        return z ^ z >>> 31;
    }

    /** Maps a hash to [0, n) without dividing. */
    static int reduce(long hash, int n) {
        return (int) ((hash >>> 32) * n >>> 32);
    }
}
