package flags

import (
	"math"

	"github.com/serialgc/serialgc/internal/policy"
)

const (
	anySize = math.MaxInt64
	anyInt  = math.MaxInt32 // fits an int on every platform
)

// Table lists every -XX flag that takes a value or a sign. To add one, add its
// row here and a field of the same name to policy.Flags, where its default is
// kept, and to serialgc.Config. [Bind] finds the fields.
var Table = []*Flag{
	{Name: "MaxHeapSize", Kind: Size, Min: 1, Max: anySize, Unset: "from MaxRAMPercentage", Meaning: "Largest size of the heap, 2m to 32g (-Xmx)"},
	{Name: "InitialHeapSize", Kind: Size, Max: anySize, Unset: "8m; classic: from InitialRAMPercentage", Meaning: "Size of the heap at the start (-Xms)"},
	{Name: "MinHeapSize", Kind: Size, Max: anySize, Unset: "up to 8m", Meaning: "Lower bound on the initial and largest size of the heap (-Xms)"},
	{Name: "UseAdaptiveSizePolicy", Kind: Bool, Unset: "on, unless a flag selects the classic policy", Meaning: "Use the self-tuning policy, even beside -XX:+UseSerialGC; off selects the classic policy"},
	{Name: "MaxGCPauseMillis", Kind: Int, Min: 1, Max: anyInt, Unset: "none", Meaning: "Milliseconds within which the self-tuning policy keeps young pauses"},
	{Name: "NewSize", Kind: Size, Classic: true, Max: anySize, Unset: "from NewRatio", zeroIsTiny: true, Meaning: "Size of the young generation at the start (-Xmn)"},
	{Name: "MaxNewSize", Kind: Size, Classic: true, Max: anySize, Unset: "from NewRatio", zeroIsTiny: true, Meaning: "Largest size of the young generation (-Xmn)"},
	{Name: "NewRatio", Kind: Int, Classic: true, Max: anyInt, Meaning: "Size of Tenured as a multiple of the young generation, at least 1"},
	{Name: "SurvivorRatio", Kind: Int, Classic: true, Min: 1, Max: anyInt, Meaning: "Size of eden as a multiple of one survivor space"},

	{Name: "MaxRAM", Kind: Size, Max: anySize, Unset: "the machine's or container's", zeroIsTiny: true, Meaning: "Memory from which the default heap sizes are derived"},
	{Name: "MaxRAMPercentage", Kind: Decimal, Max: 100, Meaning: "Default largest heap, in percent of memory"},
	{Name: "MinRAMPercentage", Kind: Decimal, Max: 100, Meaning: "Replaces MaxRAMPercentage where it gives a heap under about 125m"},
	{Name: "InitialRAMPercentage", Kind: Decimal, Max: 100, Meaning: "Default initial heap, in percent of memory; the self-tuning policy uses it only if it is given"},
	{Name: "ErgoHeapSizeLimit", Kind: Size, Max: anySize, Unset: "none", Meaning: "Cap on a largest heap that is derived from memory"},

	{Name: "MaxTenuringThreshold", Kind: Int, Classic: true, Max: policy.MaxAge, Meaning: "Most young collections that an object survives without being promoted"},
	{Name: "TargetSurvivorRatio", Kind: Int, Classic: true, Max: 100, Meaning: "Percent of a survivor space that the tenuring threshold aims to fill"},
	{Name: "AlwaysTenure", Kind: Bool, Classic: true, Meaning: "Promote every object at its first young collection"},
	{Name: "NeverTenure", Kind: Bool, Classic: true, Meaning: "Promote in a young collection only when the survivor space overflows"},
	{Name: "PretenureSizeThreshold", Kind: Size, Classic: true, Max: anySize, Unset: "none", Meaning: "Allocate objects of at least this size in Tenured, unless they fit in or begin an allocation buffer"},
	{Name: "PromotedPadding", Kind: Int, Classic: true, Max: anyInt, Meaning: "Deviations added to the mean promotion to judge whether a young collection is safe"},
	{Name: "AdaptiveSizePolicyWeight", Kind: Int, Classic: true, Max: 100, Meaning: "Weight of the latest collection in the mean promotion, in percent"},

	{Name: "MarkSweepDeadRatio", Kind: Int, Classic: true, Max: 100, Meaning: "Percent of Tenured that a full collection may leave as garbage, to move less"},
	{Name: "MarkSweepAlwaysCompactCount", Kind: Int, Classic: true, Min: 1, Max: anyInt, Meaning: "Every this many full collections, leave no garbage"},
	{Name: "DisableExplicitGC", Kind: Bool, Meaning: "Ignore the program's requests for a full collection"},
	{Name: "KeepYoungOnFullGC", Kind: Bool, Classic: true, Meaning: "Let young objects keep their ages through a full collection, instead of moving them all to Tenured (not on the JVM)"},

	{Name: "UseGCOverheadLimit", Kind: Bool, Meaning: "Run out of memory rather than collect almost all the time in an almost full heap"},
	{Name: "GCTimeLimit", Kind: Int, Max: 100, Meaning: "Percent of time in collections above which the overhead limit can apply"},
	{Name: "GCHeapFreeLimit", Kind: Int, Max: 100, Meaning: "Percent of the heap free after a full collection below which the overhead limit can apply"},
	{Name: "SoftRefLRUPolicyMSPerMB", Kind: Int, Max: anyInt, Meaning: "Milliseconds that an unused soft reference lasts for each free MB of the heap"},

	{Name: "MinHeapFreeRatio", Kind: Int, Classic: true, Max: 100, Meaning: "Grow Tenured when a full collection leaves less than this percent free (-Xminf)"},
	{Name: "MaxHeapFreeRatio", Kind: Int, Classic: true, Max: 100, Meaning: "Shrink Tenured when a full collection leaves more than this percent free (-Xmaxf)"},
	{Name: "ShrinkHeapInSteps", Kind: Bool, Classic: true, Meaning: "Spread shrinking over four full collections"},
	{Name: "MinHeapDeltaBytes", Kind: Size, Classic: true, Max: anySize, Meaning: "Smallest step by which Tenured grows or shrinks"},
	{Name: "NewSizeThreadIncrease", Kind: Size, Classic: true, Max: anySize, Meaning: "Room added for each thread when the young generation is resized"},

	{Name: "SampleAllocations", Kind: Bool, Meaning: "Sample allocations by call site, for profiles (not on the JVM)"},
	{Name: "AllocationSampleInterval", Kind: Size, Min: 8, Max: policy.HeapLimit, Meaning: "Mean bytes of allocation between samples (not on the JVM)"},
	{Name: "HeapDumpOnOutOfMemoryError", Kind: Bool, Meaning: "Write an HPROF heap dump the first time that the heap runs out of memory"},
	{Name: "HeapDumpPath", Kind: Path, Unset: "the working directory", Meaning: "New file for that dump, or a directory to put it in; %p stands for the process ID"},

	{Name: "VerifyBeforeGC", Kind: Bool, Meaning: "Verify the heap before each collection, and panic if it is corrupt"},
	{Name: "VerifyAfterGC", Kind: Bool, Meaning: "Verify the heap after each collection, and panic if it is corrupt"},
	{Name: "VerifyMutators", Kind: Bool, Meaning: "Make a mutator that is kept past its Do always panic, and name the call that made a Ref stale"},
	{Name: "ZapUnusedHeapArea", Kind: Bool, Meaning: "Overwrite the memory that a collection frees with 0xbaadbabe"},
	{Name: "ScavengeALot", Kind: Bool, Meaning: "Run a young collection every ScavengeALotInterval allocations"},
	{Name: "ScavengeALotInterval", Kind: Int, Min: 1, Max: anyInt, Meaning: "Allocations of a mutator between the collections of ScavengeALot"},
	{Name: "FullGCALot", Kind: Bool, Meaning: "Run a full collection every FullGCALotInterval allocations"},
	{Name: "FullGCALotInterval", Kind: Int, Min: 1, Max: anyInt, Meaning: "Allocations of a mutator between the collections of FullGCALot"},
	{Name: "PromotionFailureALot", Kind: Bool, Meaning: "Make some young collections find no room for some objects"},
	{Name: "PromotionFailureALotInterval", Kind: Int, Min: 1, Max: anyInt, Meaning: "PromotionFailureALot acts on one young collection in this many"},
	{Name: "PromotionFailureALotCount", Kind: Int, Min: 1, Max: anyInt, Meaning: "In such a collection, one object in this many finds no room"},

	{Name: "UseSerialGC", Kind: Bool, Role: Compatible, Meaning: "Select the classic policy, which is that of the JVM's Serial collector"},
	{Name: "PrintGC", Kind: Bool, Role: Compatible, Meaning: "Deprecated spelling of -Xlog:gc"},
	{Name: "PrintGCDetails", Kind: Bool, Role: Compatible, Meaning: "Deprecated spelling of -Xlog:gc*"},
	{Name: "InitialTenuringThreshold", Kind: Int, Role: Compatible, Max: policy.MaxAge, Meaning: "Ignored, as by the JVM's Serial collector"},
	{Name: "InitialSurvivorRatio", Kind: Int, Role: Compatible, Min: 3, Max: anyInt, Meaning: "Ignored, as by the JVM's Serial collector"},
	{Name: "MinSurvivorRatio", Kind: Int, Role: Compatible, Min: 3, Max: anyInt, Meaning: "Ignored, as by the JVM's Serial collector"},

	{Name: "UseG1GC", Kind: Bool, Role: OtherCollector, Meaning: "Selects the G1 collector"},
	{Name: "UseParallelGC", Kind: Bool, Role: OtherCollector, Meaning: "Selects the Parallel collector"},
	{Name: "UseZGC", Kind: Bool, Role: OtherCollector, Meaning: "Selects the Z collector"},
	{Name: "UseShenandoahGC", Kind: Bool, Role: OtherCollector, Meaning: "Selects the Shenandoah collector"},
	{Name: "UseEpsilonGC", Kind: Bool, Role: OtherCollector, Meaning: "Selects the Epsilon collector"},
	{Name: "UseConcMarkSweepGC", Kind: Bool, Role: OtherCollector, Meaning: "Selects the CMS collector"},
}

// A shorthand is an -X option whose value follows its name directly.
type shorthand struct {
	prefix string
	sets   []string
	parse  func(f *Flag, text string) (value, error)
}

var shorthands = []shorthand{
	{"-Xmx", []string{"MaxHeapSize"}, (*Flag).parse},
	{"-Xms", []string{"InitialHeapSize", "MinHeapSize"}, (*Flag).parse},
	{"-Xmn", []string{"NewSize", "MaxNewSize"}, (*Flag).parseNonZero},
	{"-Xminf", []string{"MinHeapFreeRatio"}, (*Flag).parseFraction},
	{"-Xmaxf", []string{"MaxHeapFreeRatio"}, (*Flag).parseFraction},
}

// replacements gives the cure for flags that older JVMs had.
var replacements = map[string]string{
	"OldSize":                   "use -Xms and -Xmn",
	"MaxRAMFraction":            "use -XX:MaxRAMPercentage",
	"MinRAMFraction":            "use -XX:MinRAMPercentage",
	"InitialRAMFraction":        "use -XX:InitialRAMPercentage",
	"PrintTenuringDistribution": "use -Xlog:gc+age=trace",
	"PrintGCDateStamps":         "use a decorator, as in -Xlog:gc::time",
	"PrintGCTimeStamps":         "use a decorator, as in -Xlog:gc::uptime",
}
