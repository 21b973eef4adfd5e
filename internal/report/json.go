// Package report writes results for people and for programs. Text that came from
// the user's code stays text: it never reaches a terminal as control characters.
package report

import (
	"encoding/json"
	"io"
	"time"

	"linecost/analysis"
	"linecost/internal/annotate"
	"linecost/internal/model"
	"linecost/profiling"
)

// SchemaVersion is that of every JSON document here. Fields are only ever added.
const SchemaVersion = 1

// Document is what `run` and `report` print as JSON.
type Document struct {
	SchemaVersion int                `json:"schema_version"`
	Session       sessionJSON        `json:"session"`
	Metrics       []analysis.Metric  `json:"metrics"`
	Lines         []lineJSON         `json:"lines"`
	Functions     []functionJSON     `json:"functions"`
	Coverage      *analysis.Coverage `json:"coverage,omitempty"`
	Findings      []analysis.Finding `json:"findings"`
}

type sessionJSON struct {
	ID            string            `json:"id"`
	Name          string            `json:"name,omitempty"`
	Created       time.Time         `json:"created"`
	Mode          model.Mode        `json:"mode"`
	Status        model.Status      `json:"status"`
	Failure       string            `json:"failure,omitempty"`
	Target        string            `json:"target"`
	Function      string            `json:"function,omitempty"`
	Via           string            `json:"via"`
	Args          []string          `json:"args,omitempty"`
	DurationNS    int64             `json:"duration_ns"`
	Iterations    int64             `json:"iterations,omitempty"`
	Tools         map[string]string `json:"tools,omitempty"`
	Machine       string            `json:"machine,omitempty"`
	Revision      string            `json:"revision,omitempty"`
	DefaultMetric string            `json:"default_metric"`
	Warnings      []string          `json:"warnings"`
}

type costJSON struct {
	Self   map[string]int64 `json:"self"`
	Total  map[string]int64 `json:"total"`
	Labels *rowLabels       `json:"labels,omitempty"`
}

type lineJSON struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Function string `json:"function"`
	costJSON
	Basis    string `json:"basis,omitempty"`
	Swamped  bool   `json:"swamped,omitempty"`
	Coverage string `json:"coverage,omitempty"`
}

type functionJSON struct {
	Name    string `json:"name"`
	Package string `json:"package,omitempty"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	costJSON
	Coverage *analysis.Coverage `json:"coverage,omitempty"`
}

// Selection picks and orders the rows of a report.
type Selection struct {
	// Sort names a metric; "" is the session's default.
	Sort string
	// Limit is the most rows of each kind; 0 is all.
	Limit int
	// Labels adds to each row its cost in that metric, in words.
	Labels bool
}

// rows returns a copy of a result's table, sorted and cut, and the metric used.
func (s Selection) rows(result *annotate.Result) (analysis.Table, int, error) {
	table, metric := *result.Table, result.Table.DefaultMetric
	if s.Sort != "" {
		var err error
		if metric, err = model.FindMetric(result.Metrics, s.Sort); err != nil {
			return table, metric, err
		}
		table.Lines, table.Functions = orEmpty(table.Lines), orEmpty(table.Functions)
		table.Sort(metric)
	}
	if s.Limit > 0 {
		table.Lines = table.Lines[:min(s.Limit, len(table.Lines))]
		table.Functions = table.Functions[:min(s.Limit, len(table.Functions))]
	}
	return table, metric, nil
}

// NewDocument describes a result.
func NewDocument(result *annotate.Result, selection Selection) (*Document, error) {
	table, metric, err := selection.rows(result)
	if err != nil {
		return nil, err
	}
	p := result.Provenance
	doc := &Document{
		SchemaVersion: SchemaVersion,
		Session: sessionJSON{
			ID: result.ID, Name: result.Name, Created: result.Created, Mode: result.Mode,
			Status: result.Status, Failure: result.Failure,
			Target: p.Target, Function: p.Function, Via: p.Via, Args: p.Args,
			DurationNS: int64(result.Duration), Iterations: p.Iterations,
			Tools: p.Tools, Machine: p.Machine, Revision: p.Revision,
			DefaultMetric: result.DefaultMetric, Warnings: orEmpty(result.Warnings),
		},
		Metrics: orEmpty(table.Metrics), Coverage: table.Coverage, Findings: orEmpty(table.Findings),
		Lines: make([]lineJSON, len(table.Lines)), Functions: make([]functionJSON, len(table.Functions)),
	}
	for i, l := range table.Lines {
		doc.Lines[i] = lineJSON{l.File, l.Line, l.Function, newCost(&table, l.Cost), l.Basis, l.Swamped, l.Coverage}
		if selection.Labels {
			if doc.Lines[i].Labels = newLabels(&table, metric, l); doc.Lines[i].Labels != nil {
				doc.Lines[i].Labels.Code = codeOf(result, l)
			}
		}
	}
	for i, f := range table.Functions {
		doc.Functions[i] = functionJSON{f.Name, f.Package, f.File, f.Line, newCost(&table, f.Cost), f.Coverage}
		if selection.Labels {
			doc.Functions[i].Labels = newLabels(&table, metric, analysis.Line{Cost: f.Cost})
		}
	}
	return doc, nil
}

// newCost leaves out zeros, except in the default metric, which every row has.
func newCost(table *analysis.Table, cost analysis.Cost) costJSON {
	named := costJSON{Self: map[string]int64{}, Total: map[string]int64{}}
	for i, metric := range table.Metrics {
		if cost.Self[i] != 0 || i == table.DefaultMetric {
			named.Self[metric.Name] = cost.Self[i]
		}
		if i == table.DefaultMetric || (cost.Total[i] != 0 && !metric.SelfOnly) {
			named.Total[metric.Name] = cost.Total[i]
		}
	}
	return named
}

// Sessions is what `sessions` prints as JSON.
type Sessions struct {
	SchemaVersion int              `json:"schema_version"`
	Workspace     string           `json:"workspace"`
	Sessions      []profiling.Info `json:"sessions"`
}

// NewSessions describes a workspace's sessions.
func NewSessions(root string, infos []profiling.Info) Sessions {
	return Sessions{SchemaVersion, root, orEmpty(infos)}
}

// Annotation is one line of a file as it is now.
type Annotation struct {
	Line int `json:"line"`
	// Label is "" for a line that is too cheap for a hint, or has only coverage.
	Label    string  `json:"label"`
	Heat     float64 `json:"heat"`
	Coverage string  `json:"coverage,omitempty"`
	Outdated bool    `json:"outdated"`
	// Hot is true for a line with a hot-line finding.
	Hot bool `json:"hot,omitempty"`
}

// Annotations lists the lines that have something to draw, numbered from first.
func Annotations(view *annotate.View, first int) []Annotation {
	hot := map[int]bool{}
	for _, finding := range view.Findings {
		hot[finding.Line] = hot[finding.Line] || finding.Code == "hot-line"
	}
	annotations := []Annotation{}
	for _, line := range view.Lines {
		a := Annotation{Line: line.Line - 1 + first, Label: line.Cost.Label(), Coverage: line.Coverage.State(), Hot: hot[line.Line]}
		if a.Label != "" {
			a.Heat, a.Outdated = line.Cost.Heat, line.Cost.Outdated
		}
		if a.Label != "" || a.Coverage != "" {
			annotations = append(annotations, a)
		}
	}
	return annotations
}

// WriteJSON prints a document.
func WriteJSON(w io.Writer, document any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}

// orEmpty copies a list, so that an empty one is written [] and not null.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }
