import java.util.concurrent.Phaser;

/** One of four threads, each of which replaces at random the short lists in a table of its own. */
final class Mutators extends Thread {
    static final int FIXED_MB = 1024;
    private static final int SCRATCH = 8, WORKERS = 4, CHAIN = 4;
    private static final Phaser BUILDING = new Phaser(WORKERS);

    private final int worker;
    private final Load load;
    private String report;

    private Mutators(int worker, Load load) {
        this.worker = worker;
        this.load = load;
    }

    static void run(Load load) throws InterruptedException {
        Mutators[] threads = new Mutators[WORKERS];
        for (int id = 0; id < WORKERS; id++) {
            threads[id] = new Mutators(id, new Load(load.live() / WORKERS, load.churn() / WORKERS));
            threads[id].start();
        }
        for (Mutators thread : threads) {
            thread.join();
            if (thread.report == null) {
                throw new AssertionError("worker " + thread.worker + " failed");
            }
            Twin.printLine(thread.report);
        }
    }

    @Override
    public void run() {
        try {
            replaceChains();
        } finally {
            BUILDING.forceTermination(); // a worker that fails must not hold up the others
        }
    }

    private void replaceChains() {
        int n = (int) (load.live() / (Table.SLOT_BYTES + CHAIN * Sealed.BYTES));
        Table<Sealed> chains = new Table<>(n, load.live());
        for (int place = 0; place < n; place++) {
            chains.set(place, Sealed.chain(place, CHAIN));
        }
        BUILDING.arriveAndAwaitAdvance(); // so that all are alive at once

        SplitMix random = new SplitMix(worker);
        long checksum = 0, steps = load.churn() / (CHAIN * Sealed.BYTES + SCRATCH * Sealed.SCRATCH_BYTES);
        for (long step = 0; step < steps; step++) {
            int place = random.below(n);
            checksum += Sealed.scratch(step + place, SCRATCH);
            chains.set(place, Sealed.chain(chains.get(place).id + Sealed.NEXT_VERSION, CHAIN));
        }

        long versions = 0;
        for (int place = 0; place < n; place++) {
            for (Sealed r = chains.get(place); r != null; r = r.next) {
                r.check(place);
                versions += r.id / Sealed.NEXT_VERSION;
            }
        }
        if (versions != steps * CHAIN) {
            throw new AssertionError("found " + versions + " new records, want " + steps * CHAIN);
        }
        report = "worker " + worker + ": lists " + n + ", replacements " + steps
                + ", checksum " + Long.toUnsignedString(checksum);
    }
}
