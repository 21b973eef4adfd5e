//go:build go1.23

// Package layout is the contract between linecost and the agent.
//
// Counters live in a file that the program maps into memory, so they outlast a
// panic, a kill and os.Exit, and child processes add to them. The file holds a
// Header, then Shards lists of hit counts, then one slot for each goroutine
// that is inside a timed function. A slot is a Clock and a Timer for each site.
package layout

import (
	"unsafe"
)

// The environment variables that switch the agent's two halves on.
const (
	CountersVariable = "LINECOST_COUNTERS"
	SamplesVariable  = "LINECOST_SAMPLES"
)

// Files in the samples folder. Samples are in N-CPU.pprof, where CPU is the
// processor time in nanoseconds that the process used while they were taken.
// Startup holds, as digits, what it had used before the first.
const (
	Startup      = "startup"
	FlushRequest = "flush"
	FlushDone    = "flushed"
	ChunkSuffix  = ".pprof"
)

// Shards is how many copies of the hit counts there are, so that goroutines
// seldom write to the same cache line.
const Shards = 32

// NoSite is Clock.Site outside any timed function.
const NoSite = -1

// LongLap is the time between two probes, in ns, from which a lap counts as long.
// It is short enough for one interrupt or page fault to count.
const LongLap = 2_000

const cacheLine = 64

// Header starts the file. linecost sets Sites and Slots.
type Header struct {
	Sites int64
	Slots int64
	// SlotsTaken passes Slots if some calls found no room and went untimed.
	SlotsTaken int64
	// ProbeCost is what one probe adds to the time between two probes, in ns.
	ProbeCost int64
}

// Clock is a goroutine's state. Times are the runtime's monotonic nanoseconds.
type Clock struct {
	// Site is the statement that is being charged.
	Site int64
	// Last is when time was last charged.
	Last int64
	// Charged is all the time charged so far, without the probes' own.
	Charged int64
	// Long is the part of Charged that came in long laps.
	Long int64
	// Exit is when the process exited, if it could say.
	Exit int64
}

// Timer is what one goroutine spent on one site.
type Timer struct {
	Hits int64
	// Laps counts the stretches between probes that make up Self.
	Laps  int64
	Self  int64
	Total int64
	// These are the parts of Laps, Self and Total that came in long laps.
	LongLaps, Long, LongTotal int64
	// Depth counts the calls that are now in this site. Only the outermost adds
	// to Total, from Since, so that recursion counts once.
	Depth            int64
	Since, LongSince int64
}

// Charge adds a lap to the statement that is being charged.
func (c *Clock) Charge(timers []Timer, elapsed int64) {
	timer := &timers[c.Site]
	c.Charged += elapsed
	timer.Self += elapsed
	timer.Laps++
	if elapsed >= LongLap {
		c.Long += elapsed
		timer.Long += elapsed
		timer.LongLaps++
	}
}

// Close adds to a timer's totals what was charged since its outermost call began.
func (c *Clock) Close(timer *Timer) {
	timer.Total += c.Charged - timer.Since
	timer.LongTotal += c.Long - timer.LongSince
}

func padded(size int64) int64 { return (size + cacheLine - 1) / cacheLine * cacheLine }

// ShardOffset returns where a shard starts in the file.
func (h *Header) ShardOffset(shard int64) int64 { return cacheLine + shard*padded(h.Sites*8) }

// SlotSize returns a slot's size in bytes.
func (h *Header) SlotSize() int64 {
	return padded(int64(unsafe.Sizeof(Clock{})) + h.Sites*int64(unsafe.Sizeof(Timer{})))
}

// SlotOffset returns where a slot starts in the file.
func (h *Header) SlotOffset(slot int64) int64 { return h.ShardOffset(Shards) + slot*h.SlotSize() }

// HeaderIn views the start of the file.
func HeaderIn(memory []byte) *Header { return (*Header)(unsafe.Pointer(&memory[0])) }

// ShardIn views memory as a shard.
func (h *Header) ShardIn(memory []byte) []int64 {
	return unsafe.Slice((*int64)(unsafe.Pointer(unsafe.SliceData(memory))), h.Sites)
}

// SlotIn views memory as a slot.
func (h *Header) SlotIn(memory []byte) (*Clock, []Timer) {
	timers := (*Timer)(unsafe.Pointer(&memory[unsafe.Sizeof(Clock{})]))
	return (*Clock)(unsafe.Pointer(&memory[0])), unsafe.Slice(timers, h.Sites)
}
