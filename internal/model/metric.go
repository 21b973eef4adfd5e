package model

import (
	"fmt"
	"slices"
	"strings"
)

// Basis says how a number was got.
type Basis string

// The bases.
const (
	Measured  Basis = "measured"
	Sampled   Basis = "sampled"
	Simulated Basis = "simulated"
	Modelled  Basis = "modelled"
)

// The units of linecost's own metrics. An imported metric may have any other.
const (
	Nanoseconds = "nanoseconds"
	Bytes       = "bytes"
	Count       = "count"
)

// The names of the metrics that code refers to.
const (
	Time    = "time"
	CPU     = "cpu"
	Samples = "samples"
	Hits    = "hits"
	Calls   = "calls"
)

// Metric describes one column of every value list in a profile.
type Metric struct {
	Name  string `json:"name"`
	Unit  string `json:"unit"`
	Basis Basis  `json:"basis"`
	// Canonical is linecost's name for an imported metric that means the same.
	Canonical string `json:"canonical,omitempty"`
	// Peak metrics combine by maximum; all others sum.
	Peak bool `json:"peak,omitempty"`
	// SelfOnly metrics count executions, so callees add nothing to them.
	SelfOnly bool `json:"self_only,omitempty"`
}

// NewMetric describes one of linecost's own metrics by its name.
func NewMetric(name string, basis Basis) Metric {
	metric := Metric{Name: name, Unit: Count, Basis: basis}
	switch name {
	case Time, CPU, "typecheck_time", "compile_time", "wait_time":
		metric.Unit = Nanoseconds
	case "alloc_bytes", "retained_bytes", "bytes_moved":
		metric.Unit = Bytes
	case "peak_bytes":
		metric.Unit, metric.Peak = Bytes, true
	case Hits, Calls:
		metric.SelfOnly = true
	}
	return metric
}

// Combine merges two values of the metric.
func (m Metric) Combine(a, b int64) int64 {
	if m.Peak {
		return max(a, b)
	}
	return a + b
}

// FindMetric returns the index of the named metric. An exact match wins over
// one in another letter case, and that over a canonical name.
func FindMetric(metrics []Metric, name string) (int, error) {
	for _, matches := range []func(Metric) bool{
		func(m Metric) bool { return m.Name == name },
		func(m Metric) bool { return strings.EqualFold(m.Name, name) },
		func(m Metric) bool { return m.Canonical != "" && strings.EqualFold(m.Canonical, name) },
	} {
		if i := slices.IndexFunc(metrics, matches); i >= 0 {
			return i, nil
		}
	}
	if len(metrics) == 0 {
		return -1, fmt.Errorf("this session has no metric %q: it recorded none", name)
	}
	names := make([]string, len(metrics))
	for i, metric := range metrics {
		names[i] = metric.Name
	}
	return -1, fmt.Errorf("this session has no metric %q; it has %s", name, strings.Join(names, ", "))
}
