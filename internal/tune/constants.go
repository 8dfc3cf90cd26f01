package tune

var k = struct {
	hiddenDoubt, deadFill, builtFirst, unseenPeak, lastingAfterOne float64
	steadyDead, burstDead, steadyDeadLow, burstDeadLow             float64
	briefShape, briefShapeSpread, fullSpread, fullSpreadMeasured   float64
	volumeSpread, earlySpread, churnLife, churnSpread              float64
	mostWaste, leastRoom                                           float64
	pauseNoise, countNoise, nearness                               float64
	jvm, ours                                                      weights
}{
	hiddenDoubt: 0.5, deadFill: 0.85, builtFirst: 0.8, unseenPeak: 0.6, lastingAfterOne: 0.3,
	steadyDead: 0.55, burstDead: 0.1, steadyDeadLow: 0.95, burstDeadLow: 0.4,
	briefShape: 0.3, briefShapeSpread: 2.2, fullSpread: 1.6, fullSpreadMeasured: 1.12,
	volumeSpread: 1.08, earlySpread: 2.5, churnLife: 0.8, churnSpread: 3,
	mostWaste: 0.25, leastRoom: 0.003,
	pauseNoise: 1.22, countNoise: 1.03, nearness: 2,
	jvm:  weights{promoted: 2, fresh: 0.5, tenured: 0.002, allocated: 0.002, fixed: 3e5, perByte: 1.2, full: 1.1, garbage: 0.15},
	ours: weights{promoted: 1.2, fresh: 0.5, tenured: 0.0005, allocated: 0.002, fixed: 2e4, perByte: 0.5, full: 1, garbage: 0.02},
}
