# Phases: each batch builds a table of word pairs, ranks it, and drops it.
seed = 1
leaders = []
for batch in range(4):
    pairs = {}
    previous = "w0"
    for position in xrange(20000 + 10000 * (batch % 3)):
        seed = seed * 16807 % 2147483647
        word = "w%d" % (seed % 700)
        pairs.setdefault(previous + " " + word, []).append(position)
        previous = word
    leaders.append(sorted(pairs, key=lambda pair: (-len(pairs[pair]), pair))[:500])
print [best[0] for best in leaders]
