import java.util.Arrays;

/**
 * Replaces pairs of a string and a buffer with the same bytes. A string is a byte[] that never
 * changes: a String would add an object that serialgc's strings do not have.
 */
final class Strings {
    static final int FIXED_MB = 896;
    private static final int SCRATCH = 2, MAX_LENGTH = 64 << 10;

    /** From 8 bytes to 64 KB. Each doubling is half as common as the last. */
    private static int length(int place) {
        long hash = SplitMix.mix(place + 1L);
        int least = 8 << Long.numberOfTrailingZeros(hash | 1 << 12);
        return least + SplitMix.reduce(hash, least);
    }

    private static long bytes(int length) {
        return (12 + length + 7) & ~7;
    }

    private static byte[] concat(byte[] a, byte[] b) {
        byte[] both = Arrays.copyOf(a, a.length + b.length);
        System.arraycopy(b, 0, both, a.length, b.length);
        return both;
    }

    static void run(Load load) {
        int n = 0;
        for (long size = 0; size < load.live(); n++) {
            size += 2 * (Table.SLOT_BYTES + bytes(length(n)));
        }
        SplitMix random = new SplitMix();
        byte[] letters = new byte[2 * MAX_LENGTH];
        for (int i = 0; i < letters.length; i++) {
            letters[i] = (byte) ('a' + random.below(26));
        }
        Table<byte[]> texts = new Table<>(n, load.live()), buffers = new Table<>(n, load.live());
        for (int place = 0; place < n; place++) {
            int from = random.below(MAX_LENGTH), to = from + length(place);
            texts.set(place, Arrays.copyOfRange(letters, from, to));
            buffers.set(place, Arrays.copyOfRange(letters, from, to));
        }

        long checksum = 0, steps = 0;
        for (long allocated = 0; allocated < load.churn(); steps++) {
            checksum += Sealed.scratch(steps, SCRATCH);
            int place = random.below(n), length = length(place);
            int cut = 1 + random.below(length / 2), from = random.below(MAX_LENGTH);
            texts.set(place, concat(
                    Arrays.copyOfRange(texts.get(place), cut, length), Arrays.copyOfRange(letters, from, from + cut)));

            byte[] buffer = Arrays.copyOfRange(buffers.get(place), cut, cut + length);
            System.arraycopy(letters, from, buffer, length - cut, cut);
            buffers.set(place, buffer);
            allocated += SCRATCH * Sealed.SCRATCH_BYTES + bytes(length - cut) + bytes(cut) + 2 * bytes(length);
        }

        for (int place = 0; place < n; place++) {
            byte[] buffer = buffers.get(place);
            if (buffer.length != length(place) || !Arrays.equals(buffer, texts.get(place))) {
                throw new AssertionError("string " + place + " differs from its buffer");
            }
            checksum = checksum * 31 + buffer[0];
        }
        Twin.printLine("pairs " + n + ", replacements " + steps + ", checksum " + Long.toUnsignedString(checksum));
    }
}
