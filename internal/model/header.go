package model

import "time"

// Status says how a run ended. A failed or cancelled run keeps what it recorded.
type Status string

// The statuses.
const (
	StatusOK        Status = "ok"
	StatusFailed    Status = "failed"
	StatusCancelled Status = "cancelled"
)

// Header is the part of a profile that can be listed without reading the rest.
// Paths are spelled as in [File.Path].
type Header struct {
	ID      string    `json:"id"`
	Name    string    `json:"name,omitempty"`
	Created time.Time `json:"created"`
	Mode    Mode      `json:"mode"`
	Status  Status    `json:"status"`
	// Failure says why the status is not ok, and what to do about it.
	Failure  string   `json:"failure,omitempty"`
	Warnings []string `json:"warnings,omitempty"`

	Metrics       []Metric `json:"metrics,omitempty"`
	DefaultMetric string   `json:"default_metric,omitempty"`
	// Duration is the wall time of the profiled program, without its build.
	Duration time.Duration `json:"duration_ns"`
	// Paths are those of the profile's files, so that a reader can tell which
	// sessions bear on a file.
	Paths []string `json:"paths,omitempty"`
	// Scope is the folder that the run examined in full, if there is one. The
	// session replaces earlier runs of that folder even on lines that cost nothing.
	Scope string `json:"scope,omitempty"`

	Provenance Provenance `json:"provenance"`
}

// Provenance says what ran, and where. It never holds the values of
// environment variables, which are often secrets.
type Provenance struct {
	Language     string `json:"language,omitempty"`
	Target       string `json:"target,omitempty"`
	Function     string `json:"function,omitempty"`
	FunctionFile string `json:"function_file,omitempty"`
	FunctionLine int    `json:"function_line,omitempty"`
	// Via names the driver for people; ViaRef selects the same driver again.
	Via    string   `json:"via,omitempty"`
	ViaRef string   `json:"via_ref,omitempty"`
	Args   []string `json:"args,omitempty"`
	// Dir is the folder that a program ran in.
	Dir string `json:"dir,omitempty"`
	// ImportedFrom is the base name of the file that the session came from, if it did.
	ImportedFrom string `json:"imported_from,omitempty"`
	// Iterations is a benchmark's iteration count.
	Iterations int64             `json:"iterations,omitempty"`
	Tools      map[string]string `json:"tools,omitempty"`
	Machine    string            `json:"machine,omitempty"`
	Revision   string            `json:"revision,omitempty"`
	Caches     []CacheGeometry   `json:"caches,omitempty"`
}

// CacheGeometry describes one simulated cache.
type CacheGeometry struct {
	Level     string `json:"level"`
	Bytes     int64  `json:"bytes"`
	Ways      int    `json:"ways"`
	LineBytes int    `json:"line_bytes"`
}

// Fail marks the run as failed. The first reason is kept, since later ones
// tend to follow from it.
func (h *Header) Fail(reason string) {
	if h.Failure == "" {
		h.Status, h.Failure = StatusFailed, reason
	}
}

// Warn notes something that a reader of the numbers should know.
func (h *Header) Warn(message string) { h.Warnings = append(h.Warnings, message) }
