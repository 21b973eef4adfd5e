package golang

import (
	"errors"
	"fmt"
	"os"
	"unsafe"

	"linecost/profiling/internal/runner/golang/agent/layout"
)

const (
	// The counter file is sparse, so these cost only what is used.
	maxSlots        = 1 << 20
	maxCounterBytes = 512 << 20
)

// monotonicNow reads the clock that the probes read, which all processes share.
//
//go:linkname monotonicNow runtime.nanotime
func monotonicNow() int64

// counts is what the probes recorded, summed over goroutines and processes.
type counts struct {
	// sites has an entry for each site. Only Hits is set by untimed probes.
	sites []layout.Timer
	// probeCost is 0 if the probes never started.
	probeCost int64
	// untimedCalls found no room for their timers.
	untimedCalls int64
}

func createCounters(path string, sites int, timed bool) error {
	memory := alignedBytes(int64(unsafe.Sizeof(layout.Header{})))
	header := layout.HeaderIn(memory)
	header.Sites = int64(sites)
	if timed {
		header.Slots = min(maxSlots, maxCounterBytes/header.SlotSize())
	}
	if err := errors.Join(os.WriteFile(path, memory, 0o600), os.Truncate(path, header.SlotOffset(header.Slots))); err != nil {
		return fmt.Errorf("cannot make room for counters: %w", err)
	}
	return nil
}

// readCounters sums the file, and removes it. A statement that was still
// running is charged until its process exited, or else until ended.
func readCounters(path string, ended int64) (*counts, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer os.Remove(path) //nolint:errcheck // It goes with the scratch folder otherwise.
	defer file.Close()
	read := func(memory []byte, offset int64) []byte {
		if err == nil {
			_, err = file.ReadAt(memory, offset)
		}
		return memory
	}

	header := layout.HeaderIn(read(alignedBytes(int64(unsafe.Sizeof(layout.Header{}))), 0))
	c := &counts{sites: make([]layout.Timer, header.Sites), probeCost: header.ProbeCost}
	c.untimedCalls = max(0, header.SlotsTaken-header.Slots)
	memory := alignedBytes(header.Sites * 8)
	for shard := range int64(layout.Shards) {
		for site, hits := range header.ShardIn(read(memory, header.ShardOffset(shard))) {
			c.sites[site].Hits += hits
		}
	}
	memory = alignedBytes(header.SlotSize())
	for slot := range min(header.SlotsTaken, header.Slots) {
		clock, timers := header.SlotIn(read(memory, header.SlotOffset(slot)))
		c.addSlot(*clock, timers, ended)
	}
	return c, err
}

func (c *counts) addSlot(clock layout.Clock, timers []layout.Timer, ended int64) {
	if clock.Exit != 0 {
		ended = clock.Exit
	}
	if clock.Site >= 0 && clock.Site < int64(len(timers)) && clock.Last != 0 {
		clock.Charge(timers, max(0, ended-clock.Last))
	}
	for site, timer := range timers {
		if timer.Depth > 0 {
			clock.Close(&timer)
		}
		addTimer(&c.sites[site], timer)
	}
}

func addTimer(sum *layout.Timer, timer layout.Timer) {
	sum.Hits += timer.Hits
	sum.Laps += timer.Laps
	sum.Self += timer.Self
	sum.Total += timer.Total
	sum.LongLaps += timer.LongLaps
	sum.Long += timer.Long
	sum.LongTotal += timer.LongTotal
}

// alignedBytes returns memory that can be viewed as 64-bit words.
func alignedBytes(size int64) []byte {
	words := make([]int64, (size+7)/8)
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), size)
}
