//go:build go1.23

package probe

import (
	"sync/atomic"

	"linecost/profiling/internal/runner/golang/agent/layout"
	"linecost/profiling/internal/runner/golang/agent/linked"
)

// slot is a set of timers that one goroutine at a time owns, from its outermost
// timed call until that returns. Only the owner writes to it.
type slot struct {
	owner  atomic.Uint64
	next   *slot
	clock  *layout.Clock
	timers []layout.Timer
	_      [64]byte // Keeps owners on separate cache lines.
}

// slots is a hash table by goroutine. Its lists only ever grow at the head.
var slots [1024]atomic.Pointer[slot]

// ownSlot returns the calling goroutine's slot, or nil if there is none to be had.
func ownSlot() *slot {
	if header == nil {
		return nil
	}
	id := linked.GoroutineID()
	bucket := &slots[id%uint64(len(slots))]
	for s := bucket.Load(); s != nil; s = s.next {
		if s.owner.Load() == id {
			return s
		}
	}
	for s := bucket.Load(); s != nil; s = s.next {
		if s.owner.Load() == 0 && s.owner.CompareAndSwap(0, id) {
			return s
		}
	}
	s := newSlot(id)
	for s != nil {
		s.next = bucket.Load()
		if bucket.CompareAndSwap(s.next, s) {
			break
		}
	}
	return s
}

// maxTouched is how many timers of a new slot are paged in before timing starts.
const maxTouched = 1024

func newSlot(owner uint64) *slot {
	index := atomic.AddInt64(&header.SlotsTaken, 1) - 1
	if index >= header.Slots {
		return nil
	}
	s := &slot{}
	s.owner.Store(owner)
	s.clock, s.timers = header.SlotIn(memory[header.SlotOffset(index):])
	s.clock.Site = layout.NoSite
	clear(s.timers[:min(len(s.timers), maxTouched)])
	return s
}

// stopClocks lets linecost charge the statements that are still running.
func stopClocks() {
	now := linked.Now()
	for i := range slots {
		for s := slots[i].Load(); s != nil; s = s.next {
			s.clock.Exit = now
		}
	}
}
