import java.lang.ref.WeakReference;

/**
 * Replaces and looks up weak references at random. The records at even places are also held
 * strongly, and only they count towards the result.
 */
final class Weak {
    static final int FIXED_MB = 384;
    private static final int SCRATCH = 4;
    /** The size on serialgc, which sets the counts. A WeakReference takes 24. */
    private static final int WEAK_BYTES = 32;

    private final Table<WeakReference<Sealed>> weak;
    private final Table<Sealed> strong;

    private Weak(int n, long live) {
        weak = new Table<>(n, live);
        strong = new Table<>(n / 2, live);
    }

    private void put(int place, long version) {
        Sealed r = new Sealed(place + version * Sealed.NEXT_VERSION, null);
        if (place % 2 == 0) {
            strong.set(place / 2, r);
        }
        weak.set(place, new WeakReference<>(r));
    }

    /** Returns the id of a record that is held, and otherwise zero. */
    private long lookUp(int place) {
        Sealed r = weak.get(place).get();
        if (r != null) {
            r.check(place);
        }
        if (place % 2 != 0) {
            return 0;
        }
        if (r != strong.get(place / 2)) {
            throw new AssertionError("weak reference " + place + " lost a record that is held");
        }
        return r.id;
    }

    static void run(Load load) {
        int n = 2 * (int) (load.live() / (2 * (Table.SLOT_BYTES + WEAK_BYTES) + Table.SLOT_BYTES + Sealed.BYTES));
        Weak table = new Weak(n, load.live());
        for (int place = 0; place < n; place++) {
            table.put(place, 0);
        }

        SplitMix random = new SplitMix();
        long churn = load.churn() - (long) (n / 2) * Sealed.BYTES; // less the records that died above
        long checksum = 0, steps = churn / (Sealed.BYTES + WEAK_BYTES + SCRATCH * Sealed.SCRATCH_BYTES);
        for (long step = 0; step < steps; step++) {
            checksum += Sealed.scratch(step, SCRATCH);
            table.put(random.below(n), step + 1);
            checksum += table.lookUp(random.below(n));
        }
        for (int place = 0; place < n; place++) {
            checksum += table.lookUp(place);
        }
        Twin.printLine("references " + n + ", replacements " + steps + ", checksum " + Long.toUnsignedString(checksum));
    }
}
