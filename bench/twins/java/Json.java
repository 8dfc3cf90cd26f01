import java.nio.charset.StandardCharsets;

/**
 * Parses orders. Most are queried and dropped; the others replace the oldest in a window, which is
 * queried at random.
 */
final class Json {
    static final int FIXED_MB = 512;
    private static final int ORDER_BYTES = 2085, KEPT_SHARE = 4;
    private static final byte[] ITEMS = ascii("items"), COUNT = ascii("count"), TAGS = ascii("tags"), TOTAL = ascii("total");

    static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }

    static void run(Load load) {
        int n = (int) (load.live() / (Table.SLOT_BYTES + ORDER_BYTES));
        Table<Object> window = new Table<>(n, load.live());
        OrderWriter writer = new OrderWriter();
        JsonParser parser = new JsonParser();
        for (int i = 0; i < n; i++) {
            window.set(i, parser.parse(writer.next()));
        }

        SplitMix random = new SplitMix();
        long checksum = 0, orders = load.churn() / ORDER_BYTES;
        for (long step = 0; step < orders; step++) {
            Object order = parser.parse(writer.next());
            if (step % KEPT_SHARE == 0) {
                window.set((int) (step / KEPT_SHARE % n), order);
                order = window.get(random.below(n));
            }
            checksum += checkedTotal((JsonParser.JsonObject) order);
        }
        for (int i = 0; i < n; i++) {
            checkedTotal((JsonParser.JsonObject) window.get(i));
        }
        Twin.printLine("window " + n + ", orders " + orders + ", checksum " + checksum);
    }

    private static long checkedTotal(JsonParser.JsonObject order) {
        long total = 0;
        for (Object element : (Object[]) order.member(ITEMS)) {
            JsonParser.JsonObject item = (JsonParser.JsonObject) element;
            total += ((JsonParser.JsonNumber) item.member(COUNT)).value();
            for (Object tag : (Object[]) item.member(TAGS)) {
                total += ((byte[]) tag).length;
            }
        }
        if (total != ((JsonParser.JsonNumber) order.member(TOTAL)).value()) {
            throw new AssertionError("an order is damaged");
        }
        return total;
    }
}
