//go:build go1.23

package probe

import (
	"sync/atomic"
	"syscall"

	"linecost/profiling/internal/runner/golang/agent/layout"
	"linecost/profiling/internal/runner/golang/agent/linked"
)

var (
	memory []byte
	// header is nil in a process that linecost is not recording.
	header    *layout.Header
	shards    [layout.Shards][]int64
	probeCost int64
)

func init() {
	path, recording := syscall.Getenv(layout.CountersVariable)
	if !recording {
		return
	}
	var err error
	if memory, err = mapFile(path); err != nil {
		// linecost sees that ProbeCost was never set, and reports it.
		return
	}
	header = layout.HeaderIn(memory)
	for i := range shards {
		shards[i] = header.ShardIn(memory[header.ShardOffset(int64(i)):])
	}
	probeCost = calibrate()
	atomic.StoreInt64(&header.ProbeCost, max(probeCost, 1))
	linked.StopClocks = stopClocks
}

// calibrate times probes with nothing between them. The fastest batch is the
// one that nothing interrupted.
func calibrate() int64 {
	const batches, steps = 10, 200
	frame := Frame{slot: &slot{clock: &layout.Clock{}, timers: make([]layout.Timer, 2)}}
	frame.slot.open(0)
	fastest := int64(1) << 62
	for range batches {
		start := linked.Now()
		for i := range steps {
			frame.Step(i & 1)
		}
		fastest = min(fastest, (linked.Now()-start)/steps)
	}
	return fastest
}
