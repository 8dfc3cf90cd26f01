package flags

import (
	"regexp"
	"strings"
)

// This file lists the JVM's options that are not ours. In the lists of -XX names
// a star stands for any text, and a name in Table outranks every list.

var (
	// valueOptions and programOptions take the next argument. The second kind
	// names the program, so a JVM reads no option after it.
	valueOptions = strings.Fields(`-cp -classpath --class-path -p --module-path --upgrade-module-path
		--add-modules --limit-modules --add-opens --add-exports --add-reads --patch-module
		--enable-native-access --source`)
	programOptions = strings.Fields(`-jar -m --module`)

	unrelatedOption = regexp.MustCompile(`(?s)^-(` + strings.Join([]string{
		`D.+`,
		`server|client|d64|-?version|showversion|-show-version|noverify|verify`,
		`(ea|da|enableassertions|disableassertions)(:.*)?|esa|dsa|(en|dis)ablesystemassertions`,
		`(javaagent|agentlib|agentpath|splash):.+`,
		`verbose(:(class|module|jni))?`,
		`-enable-preview|-show-module-resolution`,
		`-(illegal-access|illegal-native-access|finalization|sun-misc-unsafe-memory-access)=.+`,
		`Xss\d\w*`,
		`X(int|comp|mixed|batch|debug|diag|rs|noagent|noclassgc|future|startOnFirstThread)`,
		`X(share|verify|check|showSettings|dock|runjdwp|bootclasspath(/[ap])?)(:.*)?`,
	}, "|") + `)$`)

	// unrelatedFlags have no bearing on the heap.
	unrelatedFlags = strings.Fields(`
		*Metaspace* PermSize MaxPermSize CompressedClassSpaceSize UseCompressedClassPointers ClassUnloading
		MaxDirectMemorySize NativeMemoryTracking PrintNMTStatistics TrimNativeHeapInterval
		StringTableSize SymbolTableSize PrintStringTableStatistics

		*CodeCache* *CodeHeapSize Tier* *Compil* *Inlin* *Intrinsic* *JVMCI* CI* *EscapeAnalysis Eliminate*
		Loop* UseCountedLoopSafepoints UseLoopPredicate UseSuperWord UseAVX UseSSE UseSVE UseAES UseSHA UseFMA
		UseVectorCmov UseFPUForSpilling MaxNodeLimit NodeLimitFudgeFactor NmethodSweepActivity TypeProfile*
		Per*RecompilationCutoff OptimizeStringConcat OptimizeFill AutoBoxCacheMax AggressiveOpts CompactStrings
		UseFastAccessorMethods TrustFinalNonStaticFields PrintAssembly DebugNonSafepoints PreserveFramePointer

		Shared* *SharedArchive* *SharedSpaces ArchiveClassesAtExit DumpLoadedClassList UseAppCDS AOT*
		TraceClassLoading TraceClassUnloading BytecodeVerification* AllowRedefinitionToAddDeleteMethods

		*ThreadStackSize Stack*Pages *ThreadPriorit* *BiasedLocking* LockingMode *Contended *Safepoint*
		ActiveProcessorCount UseContainerCpuShares PreferContainerQuotaForCPUCount *ActAsServerClassMachine

		ErrorFile* ErrorLog* OnError OnOutOfMemoryError ExitOnOutOfMemoryError CrashOnOutOfMemoryError
		CreateCoredumpOnCrash ShowMessageBoxOnError ExtensiveErrorReports SuppressFatalErrorMessage
		OmitStackTraceInFastThrow MaxJavaStackTraceDepth StackTraceInThrowable ShowCodeDetailsInExceptionMessages
		ShowHiddenFrames

		Unlock*VMOptions UnlockCommercialFeatures IgnoreUnrecognizedVMOptions PrintFlags* PrintCommandLineFlags
		PrintVMOptions PrintWarnings PrintClassHistogram PrintConcurrentLocks LogFile LogVMOutput DisplayVMOutput*
		*FlightRecord* UsePerfData PerfData* PerfDisableSharedMem DisableAttachMechanism StartAttachListener
		EnableDynamicAgentLoading ManagementServer CheckJNICalls MaxFDLimit ReduceSignalUsage`)

	// ourWay asks for what this heap does anyway. The opposites are missingHeapFlags.
	ourWay = strings.Fields(`-XX:+UseContainerSupport -XX:+UseCompressedOops -XX:+UseCompactObjectHeaders
		-XX:+UseTLAB -XX:ObjectAlignmentInBytes=8 -XX:-AlwaysPreTouch -XX:-UseLargePages`)

	// missingHeapFlags change a JVM's Serial heap, and have no counterpart here.
	// Each is a switch or takes a whole number.
	missingHeapFlags = strings.Fields(`
		UseContainerSupport UseCGroupMemoryLimitForHeap UseCompressedOops UseCompactObjectHeaders
		ObjectAlignmentInBytes HeapBaseMinAddress GCCardSizeInBytes UseCondCardMark
		AlwaysPreTouch UseLargePages UseTransparentHugePages UseHugeTLBFS LargePageSizeInBytes UseNUMA UseNUMAInterleaving
		UseTLAB ResizeTLAB ZeroTLAB TLABSize MinTLABSize TLABWasteTargetPercent TLABRefillWasteFraction
		TLABWasteIncrement TLABAllocationWeight AllocatePrefetch*
		UseStringDeduplication StringDeduplicationAgeThreshold ScavengeBeforeFullGC
		VerifyDuringGC VerifyBeforeExit HeapDumpBeforeFullGC HeapDumpAfterFullGC HeapDumpGzipLevel`)

	// collectorSelectors turn on another collector, as the OtherCollector rows do.
	collectorSelectors = strings.Fields(`UseParNewGC UseParallelOldGC AggressiveHeap`)

	// otherCollectorsFlags have no effect on a JVM's Serial collector either.
	otherCollectorsFlags = strings.Fields(`
		G1* CMS* UseCMS* Shenandoah* Epsilon* ZGenerational ZUncommit* ZCollectionInterval ZAllocationSpikeTolerance
		ZProactive SoftMaxHeapSize ParallelGCThreads ConcGCThreads UseDynamicNumberOfGCThreads ParallelRefProcEnabled
		GCPauseIntervalMillis GCTimeRatio InitiatingHeapOccupancyPercent
		ExplicitGCInvokesConcurrent* ClassUnloadingWithConcurrentMark ResizePLAB YoungPLABSize OldPLABSize`)

	// oldLogFlags are refused, as by today's JVMs.
	oldLogFlags = strings.Fields(`UseGCLogFileRotation NumberOfGCLogFiles GCLogFileSize PrintHeapAtGC PrintGCCause
		PrintGCApplicationStoppedTime PrintGCApplicationConcurrentTime PrintReferenceGC PrintAdaptiveSizePolicy
		PrintPromotionFailure`)
)
