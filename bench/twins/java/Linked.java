/** Replaces about every other segment of one long list, checks it, and starts again. */
final class Linked {
    static final int FIXED_MB = 1024;
    private static final int SEGMENT = 256;

    static void run(Load load) {
        int n = (int) (load.live() / Sealed.BYTES) / SEGMENT * SEGMENT;
        Sealed head = null;
        for (int place = n - 1; place >= -1; place--) { // the node at -1 is never replaced
            head = new Sealed(place, head);
        }

        SplitMix random = new SplitMix();
        long checksum = 0, replaced = 0, traversals = 0;
        for (long goal = load.churn() / (Sealed.BYTES + Sealed.SCRATCH_BYTES); replaced < goal; traversals++) {
            Sealed cursor = head;
            for (int place = 0; place < n && replaced < goal; place += SEGMENT) {
                if (random.below(2) == 0) {
                    for (int i = 0; i < SEGMENT; i++) {
                        cursor = cursor.next;
                    }
                    continue;
                }
                for (int i = 0; i < SEGMENT; i++) {
                    checksum += Sealed.scratch(replaced++, 1);
                    cursor.next = new Sealed(cursor.next.id + Sealed.NEXT_VERSION, cursor.next.next);
                    cursor = cursor.next;
                }
            }
            traverse(head, n, replaced);
        }
        Twin.printLine("nodes " + n + ", replaced " + replaced + ", traversals " + traversals
                + ", checksum " + Long.toUnsignedString(checksum));
    }

    private static void traverse(Sealed head, int n, long replaced) {
        int place = 0;
        long versions = 0;
        for (Sealed node = head.next; node != null; node = node.next) {
            node.check(place++);
            versions += node.id / Sealed.NEXT_VERSION;
        }
        if (place != n || versions != replaced) {
            throw new AssertionError("found " + place + " nodes and " + versions + " replacements");
        }
    }
}
