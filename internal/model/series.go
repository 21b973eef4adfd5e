package model

// Timeline holds sums for each location in equal slices of time. A recorder
// keeps it bounded by merging slices in pairs and doubling the resolution.
type Timeline struct {
	ResolutionNS int64 `json:"resolution_ns"`
	// Slices are in time order; slice i starts at i × ResolutionNS.
	Slices [][]TimedValue `json:"slices"`
	// Events are those that were kept one by one; Dropped counts the rest.
	Events  []Event `json:"events,omitempty"`
	Dropped int64   `json:"dropped,omitempty"`
}

// TimedValue is what one location cost in a slice or an event.
type TimedValue struct {
	Location int     `json:"location"`
	Values   []int64 `json:"values"`
}

// Event is a single timed cost.
type Event struct {
	TimeNS int64 `json:"time_ns"`
	TimedValue
}

// Operation summarises every execution of one function or named piece of work.
type Operation struct {
	Name     string `json:"name"`
	Function int    `json:"function"`
	Count    int64  `json:"count"`
	TotalNS  int64  `json:"total_ns"`
	MinNS    int64  `json:"min_ns"`
	MaxNS    int64  `json:"max_ns"`
	// Sketch is an encoded percentile sketch of all the durations.
	Sketch []byte `json:"sketch,omitempty"`
	// Records are the executions that were kept one by one.
	Records []Execution `json:"records,omitempty"`
}

// Execution is one timed call.
type Execution struct {
	StartNS    int64 `json:"start_ns"`
	DurationNS int64 `json:"duration_ns"`
}

// Repeat holds the values of one of several runs of the same workload.
type Repeat struct {
	DurationNS int64   `json:"duration_ns"`
	Iterations int64   `json:"iterations,omitempty"`
	Totals     []int64 `json:"totals"`
	// Counters has the self values of each of the profile's counters.
	Counters [][]int64 `json:"counters,omitempty"`
}
