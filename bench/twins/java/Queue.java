/** Passes messages through a full ring. */
final class Queue {
    static final int FIXED_MB = 2048;
    private static final int SCRATCH = 2, BODY_WORDS = 6, MESSAGE_BYTES = 88;

    /** Its body counts up from its serial. */
    private static final class Message {
        final long[] body = new long[BODY_WORDS];
        final long serial;

        Message(long serial) {
            this.serial = serial;
            for (int i = 0; i < BODY_WORDS; i++) {
                body[i] = serial + i;
            }
        }
    }

    static void run(Load load) {
        int n = (int) (load.live() / (Table.SLOT_BYTES + MESSAGE_BYTES));
        Table<Message> ring = new Table<>(n, load.live());
        for (int i = 0; i < n; i++) {
            ring.set(i, new Message(i));
        }

        long checksum = 0, messages = n + load.churn() / (MESSAGE_BYTES + SCRATCH * Sealed.SCRATCH_BYTES);
        int head = 0;
        for (long serial = 0; serial < messages; serial++) {
            Message message = ring.get(head);
            if (message.serial != serial || message.body[BODY_WORDS - 1] != serial + BODY_WORDS - 1) {
                throw new AssertionError("message " + serial + " is damaged");
            }
            if (serial + n < messages) {
                checksum += Sealed.scratch(serial, SCRATCH);
                ring.set(head, new Message(serial + n));
            }
            if (++head == n) {
                head = 0;
            }
        }
        Twin.printLine("capacity " + n + ", messages " + messages + ", checksum " + Long.toUnsignedString(checksum));
    }
}
