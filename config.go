package serialgc

import (
	"io"
	"log/slog"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/flags"
	"github.com/serialgc/serialgc/internal/machine"
)

// A Config describes a heap. Fill one in, or get one from [ParseFlags]. The zero
// Config is a heap that tunes itself, may grow to a quarter of memory and logs nothing.
//
// The fields from NewSize to NewSizeThreadIncrease belong to the classic policy, which is
// that of the JVM's Serial collector. Setting any of them selects it.
//
// Fields are named after the JVM's flags, and sizes are bytes. A field that is
// zero or nil takes its default. Where zero or false is itself a setting, the
// field is a pointer:
//
//	serialgc.Config{MaxHeapSize: 64 << 20, MaxTenuringThreshold: new(0)}
type Config struct {
	// MaxHeapSize (-Xmx) is the hard limit of the heap, from 2 MB to 32 GB. Like
	// the next two it is rounded up to 2 MB. The default is from MaxRAMPercentage,
	// but at most a quarter of the address space that ulimit -v leaves.
	MaxHeapSize int64
	// InitialHeapSize (-Xms) is the size at the start, below which the heap never
	// shrinks. The default is 8 MB or, for the classic policy, from InitialRAMPercentage.
	InitialHeapSize int64
	// MinHeapSize (-Xms) is a lower bound on the two sizes above.
	MinHeapSize int64

	// MaxRAM is the memory that the percentages below refer to. The default is
	// the machine's, or the container's limit on Linux.
	MaxRAM int64
	// MaxRAMPercentage gives the default MaxHeapSize, though it never gives less
	// than about 125 MB. Default 25.
	MaxRAMPercentage *float64
	// MinRAMPercentage replaces MaxRAMPercentage on small machines, where it
	// gives less than about 125 MB. Default 50.
	MinRAMPercentage *float64
	// InitialRAMPercentage gives the default InitialHeapSize. The classic policy's default is 1.5625.
	InitialRAMPercentage *float64
	// ErgoHeapSizeLimit caps a MaxHeapSize that comes from these percentages.
	ErgoHeapSizeLimit int64

	// UseAdaptiveSizePolicy chooses the self-tuning policy, or if false the classic one.
	// The default is true, unless a field of the classic policy is set.
	UseAdaptiveSizePolicy *bool
	// MaxGCPauseMillis is the time within which the self-tuning policy keeps young pauses,
	// by keeping eden small. It does not bound full pauses. By default there is no such goal.
	MaxGCPauseMillis int
	// DisableExplicitGC ignores the program's requests for a full collection.
	DisableExplicitGC bool

	// UseGCOverheadLimit ends thrashing: the fifth full collection in a row that
	// passes both limits below gives ErrOutOfMemory. Default true.
	UseGCOverheadLimit *bool
	// GCTimeLimit is the limit on the percentage of time in collections. Default 98.
	GCTimeLimit *int
	// GCHeapFreeLimit is the limit on the percentage of the heap that a
	// full collection leaves free. Default 2.
	GCHeapFreeLimit *int
	// SoftRefLRUPolicyMSPerMB is how many milliseconds an unused soft reference keeps
	// its object, for each MB that the last full collection left free. Default 1000.
	SoftRefLRUPolicyMSPerMB *int

	// NewSize (-Xmn) is the young generation's size at the start, and MaxNewSize
	// (-Xmn) its largest. The defaults are from NewRatio. Sizes too small to work
	// are raised; ParseFlags records a flag of 0 as 1, since 0 here is the default.
	NewSize, MaxNewSize int64
	// NewRatio is Tenured's size as a multiple of the young generation's. Default 2.
	NewRatio int
	// SurvivorRatio is eden's size as a multiple of one survivor's. Default 8.
	SurvivorRatio int

	// MaxTenuringThreshold is the most young collections that an object survives
	// without being promoted, from 0 to 31. Default 15. Set at most one of this,
	// AlwaysTenure and NeverTenure.
	MaxTenuringThreshold *int
	// AlwaysTenure promotes every object at its first young collection.
	AlwaysTenure bool
	// NeverTenure makes a young collection promote only what overflows the
	// survivor space.
	NeverTenure bool
	// TargetSurvivorRatio is the percentage of a survivor space above which the
	// tenuring threshold drops. Default 50.
	TargetSurvivorRatio *int
	// PretenureSizeThreshold sends objects of at least this size straight to
	// Tenured, unless they fit in or begin an allocation buffer. By default there is no such size.
	PretenureSizeThreshold int64
	// PromotedPadding is how many deviations above the mean promotion Tenured must
	// have room for; otherwise a full collection replaces a young one. Default 3.
	PromotedPadding *int
	// AdaptiveSizePolicyWeight is the latest collection's weight in that mean, in
	// percent. Default 10.
	AdaptiveSizePolicyWeight *int

	// MarkSweepDeadRatio is the percentage of Tenured that a full collection may
	// leave as garbage, in order to move less. Default 5.
	MarkSweepDeadRatio *int
	// MarkSweepAlwaysCompactCount makes every so many full collections leave no
	// garbage. Default 4.
	MarkSweepAlwaysCompactCount int
	// KeepYoungOnFullGC makes a full collection compact Tenured alone and then copy
	// the young survivors as a young collection does, so that they keep their ages.
	KeepYoungOnFullGC bool

	// MinHeapFreeRatio (-Xminf) grows Tenured when a full collection leaves less
	// than this percentage of it free. Default 40.
	MinHeapFreeRatio *int
	// MaxHeapFreeRatio (-Xmaxf) shrinks Tenured when a full collection leaves more
	// than this percentage of it free. Default 70; 100 never shrinks.
	MaxHeapFreeRatio *int
	// ShrinkHeapInSteps spreads shrinking over four full collections. Default true.
	ShrinkHeapInSteps *bool
	// MinHeapDeltaBytes is the smallest step by which Tenured grows or shrinks.
	// Default 192 KB.
	MinHeapDeltaBytes *int64
	// NewSizeThreadIncrease is the room added for each mutator when the young
	// generation is resized. Default 5320.
	NewSizeThreadIncrease *int64

	// SampleAllocations records the call stack of about one object in every
	// AllocationSampleInterval bytes (default 4 MB), for [Heap.AllocationSites].
	SampleAllocations        bool
	AllocationSampleInterval int64

	// HeapDumpOnOutOfMemoryError dumps the heap, as [Mutator.DumpFile] does, the first
	// time that it has no room. The out-of-memory error says where, or why not.
	HeapDumpOnOutOfMemoryError bool
	// HeapDumpPath is a new file for that dump, or a directory in which it is named
	// serialgc_pid<N>.hprof. %p stands for the process ID. Default the working directory.
	HeapDumpPath string

	// The stress modes below are for tests, and cost nothing when off. The package
	// serialgctest runs a test under each.

	// VerifyBeforeGC and VerifyAfterGC verify the heap at each collection, and panic
	// with an error matching ErrCorrupt if that fails.
	VerifyBeforeGC, VerifyAfterGC bool
	// VerifyMutators gives each Do a new mutator, so that one that was kept past its Do always
	// panics. Otherwise a later Do may be using it. The race detector does as much.
	// VerifyMutators also records a stack at each call that may collect, which is slow, so that the
	// panic for a stale Ref can name the call that made it stale.
	VerifyMutators bool
	// ZapUnusedHeapArea overwrites the memory that a collection frees, so that an
	// Unsafe view that was kept too long shows.
	ZapUnusedHeapArea bool
	// ScavengeALot and FullGCALot run a young or a full collection before every so
	// many of a mutator's allocations. A reservation counts as one.
	ScavengeALot, FullGCALot bool
	// ScavengeALotInterval and FullGCALotInterval say how many. Default 1.
	ScavengeALotInterval, FullGCALotInterval int
	// PromotionFailureALot makes one young collection in PromotionFailureALotInterval
	// (default 5) find no room for one object in PromotionFailureALotCount (1000).
	PromotionFailureALot                                    bool
	PromotionFailureALotInterval, PromotionFailureALotCount int

	// Log holds -Xlog options without the "-Xlog:", such as "gc*:file=gc.log".
	Log []string
	// LogWriter takes the place of stdout in those options. If Log is empty it
	// gets one line for each collection, as with -Xlog:gc.
	LogWriter io.Writer
	// Logger is told of each failure of a cleaner or subscriber, and of each stall. The
	// default is [slog.Default], which is not told of a stall that the log above shows.
	Logger *slog.Logger

	warnings []string // from ParseFlags, for the heap's log
}

var configFields = flags.Bind[Config]()

// ParseFlags makes a Config from flags spelled as on the JVM, one to an argument:
//
//	-Xmx64m -Xms16m -Xmn8m -Xminf0.2 -Xmaxf0.6
//	-XX:SurvivorRatio=6 -XX:+AlwaysTenure -XX:-ShrinkHeapInSteps
//	-Xlog:gc*:file=gc.log -verbose:gc
//	@file -XX:VMOptionsFile=file
//
// The last setting of a flag wins. The last two forms read further flags from a
// file. ParseFlags makes every check that [New] makes, but opens no log file.
func ParseFlags(args ...string) (Config, error) {
	set, err := flags.Parse(args)
	if err != nil {
		return Config{}, err
	}
	// Check the flags themselves: the fields would take NewRatio=0 for the default.
	if _, err := resolveFlags(set); err != nil {
		return Config{}, err
	}
	c := Config{Log: set.Log, warnings: set.Warnings}
	configFields.Write(&c, set)
	return c, nil
}

// Warnings describes the settings that are valid, but are deprecated, adjusted or
// ignored. A heap writes them only to its log, so a command should show them. It
// is nil if [New] would refuse the settings.
func (c Config) Warnings() []string {
	r, err := c.resolve()
	if err != nil {
		return nil
	}
	logWarnings, _ := gclog.Check(r.Log) // resolve has checked them
	return append(r.Warnings, logWarnings...)
}

// resolve checks c, applies the defaults and lays out the heap.
func (c Config) resolve() (flags.Resolved, error) {
	set, err := configFields.Read(&c)
	if err != nil {
		return flags.Resolved{}, err
	}
	set.Log, set.Warnings = c.Log, c.warnings
	if c.LogWriter != nil && len(c.Log) == 0 {
		set.Log = []string{"gc"}
	}
	return resolveFlags(&set)
}

func resolveFlags(set *flags.Set) (flags.Resolved, error) {
	if _, err := gclog.Check(set.Log); err != nil {
		return flags.Resolved{}, err
	}
	return set.Resolve(machine.Memory)
}
