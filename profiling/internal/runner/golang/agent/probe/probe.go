//go:build go1.23

// Package probe is what rewritten code calls. It imports almost nothing, so that
// most of the standard library can be rewritten too, and it takes no lock.
//
// The entry points are never inlined: a CPU sample that lands in one is then
// known to be linecost's cost and not the user's.
package probe

import (
	"sync/atomic"

	"linecost/profiling/internal/runner/golang/agent/layout"
	"linecost/profiling/internal/runner/golang/agent/linked"
)

// Count records a hit without timing it.
//
//go:noinline
func Count(site int) bool {
	if header != nil {
		atomic.AddInt64(&shards[linked.GoroutineID()%layout.Shards][site], 1)
	}
	return true
}

// Frame is one call of a timed function. It never changes, so a closure that
// captures it costs no further allocation.
type Frame struct {
	// slot is nil if the call is not being timed.
	slot   *slot
	caller int64
}

// Enter starts a call.
//
//go:noinline
func Enter(site int) Frame {
	s := ownSlot()
	if s == nil {
		Count(site)
		return Frame{}
	}
	frame := Frame{s, s.clock.Site}
	if frame.caller == layout.NoSite {
		s.clock.Last = linked.Now()
	} else {
		s.charge()
	}
	s.open(int64(site))
	s.timers[site].Hits++
	return frame
}

// Step starts a statement. It returns true so that it can lead a condition.
//
//go:noinline
func (f Frame) Step(site int) bool {
	if f.slot == nil {
		return Count(site)
	}
	f.slot.move(int64(site))
	f.slot.timers[site].Hits++
	return true
}

// Resume charges time to a statement again without counting a hit: a loop's
// header between iterations, or a defer statement while its call runs.
//
//go:noinline
func (f Frame) Resume(site int) {
	if f.slot != nil {
		f.slot.move(int64(site))
	}
}

// Exit ends the call, and hands the clock back to the calling statement.
//
//go:noinline
func (f Frame) Exit() {
	s := f.slot
	if s == nil {
		return
	}
	s.charge()
	s.close()
	s.clock.Site = f.caller
	if f.caller == layout.NoSite {
		s.owner.Store(0)
	}
}

func (s *slot) move(site int64) {
	s.charge()
	s.close()
	s.open(site)
}

func (s *slot) charge() {
	now := linked.Now()
	s.clock.Charge(s.timers, now-s.clock.Last-probeCost)
	s.clock.Last = now
}

func (s *slot) open(site int64) {
	s.clock.Site = site
	timer := &s.timers[site]
	if timer.Depth == 0 {
		timer.Since, timer.LongSince = s.clock.Charged, s.clock.Long
	}
	timer.Depth++
}

func (s *slot) close() {
	timer := &s.timers[s.clock.Site]
	timer.Depth--
	if timer.Depth == 0 {
		s.clock.Close(timer)
	}
}
