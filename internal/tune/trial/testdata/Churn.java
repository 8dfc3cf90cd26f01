/** Passes small arrays through a ring, so that each lives for a while. */
public class Churn {
    public static void main(String[] args) {
        byte[][] ring = new byte[2000][];
        for (int i = 0; i < 2_000_000; i++) {
            ring[i % ring.length] = new byte[100];
        }
    }
}
