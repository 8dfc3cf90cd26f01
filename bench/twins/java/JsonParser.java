import java.util.Arrays;

/**
 * Reads what an OrderWriter writes: valid JSON with whole numbers, and no white space or escapes.
 * A value is a JsonObject, a JsonNumber, a byte[] for a string, or an Object[].
 */
final class JsonParser {
    record JsonNumber(long value) {}

    /** Its members are keys and values by turns. */
    record JsonObject(Object[] members) {
        Object member(byte[] key) {
            for (int i = 0; i < members.length; i += 2) {
                if (Arrays.equals((byte[]) members[i], key)) {
                    return members[i + 1];
                }
            }
            return null;
        }
    }

    private final Object[] open = new Object[64]; // the elements of unfinished arrays and objects
    private byte[] text;
    private int at, top;

    Object parse(byte[] text) {
        this.text = text;
        at = 0;
        return value();
    }

    private Object value() {
        return switch (text[at]) {
            case '{' -> new JsonObject(elements('}'));
            case '[' -> elements(']');
            case '"' -> quoted();
            default -> number();
        };
    }

    private byte[] quoted() {
        int start = at + 1, end = start;
        while (text[end] != '"') {
            end++;
        }
        at = end + 1;
        return Arrays.copyOfRange(text, start, end);
    }

    private JsonNumber number() {
        long n = 0;
        for (; '0' <= text[at] && text[at] <= '9'; at++) {
            n = n * 10 + text[at] - '0';
        }
        return new JsonNumber(n);
    }

    private Object[] elements(char closer) {
        int base = top;
        for (at++; text[at] != closer; ) {
            Object element = value();
            open[top++] = element;
            if (text[at] != closer) {
                at++; // a comma or a colon
            }
        }
        at++;
        Object[] array = Arrays.copyOfRange(open, base, top);
        top = base;
        return array;
    }
}
