package policy

// Flags holds the settings that decisions depend on, named as on the JVM.
// Start from [Defaults]. Package flags documents each one and checks its
// range; this package assumes values within those ranges.
type Flags struct {
	Rules Rules // no flag sets it

	// UseAdaptiveSizePolicy selects the self-tuning policy, and MaxGCPauseMillis, unless
	// it is 0, is that policy's goal for young pauses.
	UseAdaptiveSizePolicy bool
	MaxGCPauseMillis      int

	// Zero means "not given" for these sizes: [Sizes] then derives them.
	MaxHeapSize       int64
	InitialHeapSize   int64
	MinHeapSize       int64
	NewSize           int64
	MaxNewSize        int64
	MaxRAM            int64
	ErgoHeapSizeLimit int64

	MaxRAMPercentage     float64
	MinRAMPercentage     float64
	InitialRAMPercentage float64
	NewRatio             int
	SurvivorRatio        int

	MaxTenuringThreshold     int
	TargetSurvivorRatio      int
	AlwaysTenure             bool
	NeverTenure              bool
	PretenureSizeThreshold   int64
	PromotedPadding          int
	AdaptiveSizePolicyWeight int

	MarkSweepDeadRatio          int
	MarkSweepAlwaysCompactCount int
	DisableExplicitGC           bool
	KeepYoungOnFullGC           bool

	UseGCOverheadLimit bool
	GCTimeLimit        int
	GCHeapFreeLimit    int

	SoftRefLRUPolicyMSPerMB int

	MinHeapFreeRatio      int
	MaxHeapFreeRatio      int
	ShrinkHeapInSteps     bool
	MinHeapDeltaBytes     int64
	NewSizeThreadIncrease int64

	// Sampling and the stress modes are the heap's concern. No decision here depends on them.
	SampleAllocations                                       bool
	AllocationSampleInterval                                int64
	HeapDumpOnOutOfMemoryError                              bool
	HeapDumpPath                                            string
	VerifyMutators                                          bool
	VerifyBeforeGC, VerifyAfterGC, ZapUnusedHeapArea        bool
	ScavengeALot, FullGCALot, PromotionFailureALot          bool
	ScavengeALotInterval, FullGCALotInterval                int
	PromotionFailureALotInterval, PromotionFailureALotCount int
}

// Defaults returns the flags of a classic heap that was given no others.
func Defaults() Flags {
	return Flags{
		MaxRAMPercentage:            25,
		MinRAMPercentage:            50,
		InitialRAMPercentage:        1.5625,
		NewRatio:                    2,
		SurvivorRatio:               8,
		MaxTenuringThreshold:        15,
		TargetSurvivorRatio:         50,
		PromotedPadding:             3,
		AdaptiveSizePolicyWeight:    10,
		MarkSweepDeadRatio:          5,
		MarkSweepAlwaysCompactCount: 4,
		UseGCOverheadLimit:          true,
		SoftRefLRUPolicyMSPerMB:     1000,
		GCTimeLimit:                 98,
		GCHeapFreeLimit:             2,
		MinHeapFreeRatio:            40,
		MaxHeapFreeRatio:            70,
		ShrinkHeapInSteps:           true,
		MinHeapDeltaBytes:           192 * kb,
		NewSizeThreadIncrease:       5320,

		AllocationSampleInterval:     4 * mb,
		ScavengeALotInterval:         1,
		FullGCALotInterval:           1,
		PromotionFailureALotInterval: 5,
		PromotionFailureALotCount:    1000,
	}
}
