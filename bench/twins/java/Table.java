/** An array in chunks of at most a sixteenth of the live data, so that a tight heap has room for each. */
final class Table<T> {
    static final int SLOT_BYTES = 4;

    private final Object[][] chunks;
    private final int shift;

    Table(int length, long live) {
        shift = Long.SIZE - 1 - Long.numberOfLeadingZeros(live / 16 / SLOT_BYTES);
        chunks = new Object[((length - 1) >> shift) + 1][];
        for (int i = 0; i < chunks.length; i++) {
            chunks[i] = new Object[Math.min(1 << shift, length - (i << shift))];
        }
    }

    @SuppressWarnings("unchecked")
    T get(int i) {
        return (T) chunks[i >> shift][i & ((1 << shift) - 1)];
    }

    void set(int i, T element) {
        chunks[i >> shift][i & ((1 << shift) - 1)] = element;
    }
}
