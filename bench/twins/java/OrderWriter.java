/** Writes random orders as JSON. An order's total is its counts plus the lengths of its tags. */
final class OrderWriter {
    private static final byte[] LETTERS = Json.ascii("abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrst");
    private static final byte[] NAME = Json.ascii("{\"name\":"), ITEMS = Json.ascii(",\"items\":["),
            SKU = Json.ascii("{\"sku\":"), COUNT = Json.ascii(",\"count\":"), TAGS = Json.ascii(",\"tags\":["),
            END_ITEM = Json.ascii("]}"), TOTAL = Json.ascii("],\"total\":");

    private final SplitMix random = new SplitMix();
    private final byte[] text = new byte[4096]; // more than the longest order
    private int end;

    /** Returns a buffer that begins with an order, and is good until the next call. */
    byte[] next() {
        end = 0;
        int total = 0;
        put(NAME);
        word();
        put(ITEMS);
        for (int i = 0, items = 1 + random.below(15); i < items; i++) {
            separate(i);
            put(SKU);
            word();
            put(COUNT);
            total += number(random.below(10_000));
            put(TAGS);
            for (int j = 0, tags = random.below(5); j < tags; j++) {
                separate(j);
                total += word();
            }
            put(END_ITEM);
        }
        put(TOTAL);
        number(total);
        text[end++] = '}';
        return text;
    }

    private void put(byte[] bytes) {
        System.arraycopy(bytes, 0, text, end, bytes.length);
        end += bytes.length;
    }

    private void separate(int index) {
        if (index > 0) {
            text[end++] = ',';
        }
    }

    private int word() {
        int length = 5 + random.below(16);
        text[end++] = '"';
        System.arraycopy(LETTERS, random.below(26), text, end, length);
        end += length;
        text[end++] = '"';
        return length;
    }

    private int number(int n) {
        if (n >= 10) {
            number(n / 10);
        }
        text[end++] = (byte) ('0' + n % 10);
        return n;
    }
}
