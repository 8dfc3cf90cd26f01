/** The bytes that a program keeps alive, and those that it allocates once it has built them. */
record Load(long live, long churn) {
    /** Reads MB or MB,FIXED. */
    static Load parse(String arg, int defaultFixedMB) {
        int comma = arg.indexOf(',');
        long liveMB = Integer.parseInt(comma < 0 ? arg : arg.substring(0, comma));
        long fixedMB = comma < 0 ? defaultFixedMB : Integer.parseInt(arg.substring(comma + 1));
        return new Load(liveMB << 20, (fixedMB + 2 * liveMB) << 20);
    }
}
