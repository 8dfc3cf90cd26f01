/** Stores a new record now and then into large, mostly empty arrays. */
final class Sparse {
    static final int FIXED_MB = 2048;
    private static final int GROUP = 8, SCRATCH = 64;

    private static int slot(int place) {
        return place * GROUP + (int) (SplitMix.mix(place) & (GROUP - 1));
    }

    static void run(Load load) {
        int n = (int) (load.live() / (GROUP * Table.SLOT_BYTES + Sealed.BYTES));
        Table<Sealed> slots = new Table<>(n * GROUP, load.live());
        for (int place = 0; place < n; place++) {
            slots.set(slot(place), new Sealed(place, null));
        }

        SplitMix random = new SplitMix();
        long checksum = 0, stores = load.churn() / (Sealed.BYTES + SCRATCH * Sealed.SCRATCH_BYTES);
        for (long step = 0; step < stores; step++) {
            checksum += Sealed.scratch(step, SCRATCH);
            int slot = slot(random.below(n));
            slots.set(slot, new Sealed(slots.get(slot).id + Sealed.NEXT_VERSION, null));
        }

        long versions = 0;
        for (int place = 0; place < n; place++) {
            Sealed r = slots.get(slot(place));
            r.check(place);
            versions += r.id / Sealed.NEXT_VERSION;
        }
        if (versions != stores) {
            throw new AssertionError("found " + versions + " stores, want " + stores);
        }
        Twin.printLine("records " + n + ", stores " + stores + ", checksum " + Long.toUnsignedString(checksum));
    }
}
