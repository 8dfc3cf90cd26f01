/**
 * Runs a workload of "serialgc run" on the JVM: Twin WORKLOAD ARG.
 *
 * <p>Collection counts are compared, so the twins allocate little beside the objects of their
 * workload: no lambdas, formatters or boxes. A tree that is to die is never put in a local
 * variable, where a frame could keep it alive.
 */
final class Twin {
    public static void main(String[] args) throws java.io.IOException, InterruptedException {
        switch (args[0]) {
            case "index" -> Index.run(args[1]);
            case "binarytrees" -> BinaryTrees.run(Integer.parseInt(args[1]));
            case "gcbench" -> GCBench.run(Integer.parseInt(args[1]));
            case "cache" -> Cache.run(Integer.parseInt(args[1]));
            case "graph" -> Graph.run(Integer.parseInt(args[1]));
            case "sparse" -> Sparse.run(Load.parse(args[1], Sparse.FIXED_MB));
            case "queue" -> Queue.run(Load.parse(args[1], Queue.FIXED_MB));
            case "strings" -> Strings.run(Load.parse(args[1], Strings.FIXED_MB));
            case "linked" -> Linked.run(Load.parse(args[1], Linked.FIXED_MB));
            case "json" -> Json.run(Load.parse(args[1], Json.FIXED_MB));
            case "weak" -> Weak.run(Load.parse(args[1], Weak.FIXED_MB));
            case "mutators" -> Mutators.run(Load.parse(args[1], Mutators.FIXED_MB));
            default -> throw new IllegalArgumentException("no workload is named " + args[0]);
        }
    }

    /** Ends the line as Go does, on every system. */
    static void printLine(String line) {
        System.out.print(line + "\n");
    }
}
