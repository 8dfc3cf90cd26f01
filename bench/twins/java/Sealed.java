/** A record whose seal follows from its id, so damage shows. */
final class Sealed {
    static final int BYTES = 32;
    /** The mean that scratch allocates for each list. */
    static final int SCRATCH_BYTES = 3 * BYTES;
    /** The low half of an id is the record's place, and the high half counts replacements. */
    static final long NEXT_VERSION = 1L << 32;
    private static final long SEAL_FACTOR = 0x5851f42d4c957f2dL;

    Sealed next;
    final long id, seal;

    Sealed(long id, Sealed next) {
        this.next = next;
        this.id = id;
        seal = id * SEAL_FACTOR;
    }

    static Sealed chain(long id, int length) {
        Sealed head = null;
        for (int i = 0; i < length; i++) {
            head = new Sealed(id, head);
        }
        return head;
    }

    void check(int place) {
        if ((int) id != place || seal != id * SEAL_FACTOR) {
            throw new AssertionError("record " + place + " is damaged");
        }
    }

    /** Makes a step's temporaries: lists of one to five records, each summed and dropped. */
    static long scratch(long step, int lists) {
        long sum = 0;
        for (int i = 0; i < lists; i++) {
            for (Sealed r = chain(step + i, 1 + (int) ((step + i) % 5)); r != null; r = r.next) {
                sum += r.seal;
            }
        }
        return sum;
    }
}
