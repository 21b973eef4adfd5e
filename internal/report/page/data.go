package page

import (
	"fmt"
	"path"
	"strings"

	"linecost/analysis"
	"linecost/internal/annotate"
	"linecost/internal/model"
	"linecost/internal/units"
)

// data is what the script draws; assets/data.d.ts describes it for the script.
// Tables are stored by column, which keeps large ones small.
type data struct {
	Metrics []metric `json:"metrics"`
	// Metric is the default one, or -1.
	Metric    int           `json:"metric"`
	Covered   bool          `json:"covered"`
	Files     []file        `json:"files"`
	Functions functionTable `json:"functions"`
	Lines     lineTable     `json:"lines"`
	Findings  []finding     `json:"findings"`
	Flame     *flame        `json:"flame"`
	// Start is where the source view opens.
	Start place `json:"start"`
}

type metric struct {
	Name         string `json:"name"`
	Unit         string `json:"unit"`
	Basis        string `json:"basis"`
	Total        int64  `json:"total"`
	Unattributed int64  `json:"unattributed"`
	SelfOnly     bool   `json:"selfOnly"`
}

type place struct {
	File int `json:"file"`
	Line int `json:"line"`
}

type finding struct {
	place
	Severity string `json:"severity"`
	Message  string `json:"message"`
}

// costTable has Self and Total by metric, then by row.
type costTable struct {
	File  list[int]     `json:"file"`
	Line  list[int]     `json:"line"`
	Self  []list[int64] `json:"self"`
	Total []list[int64] `json:"total"`
}

type functionTable struct {
	costTable
	Name     list[string]               `json:"name"`
	Coverage map[int]*analysis.Coverage `json:"coverage"`
}

type lineTable struct {
	costTable
	// Function is a row of the function table, or -1.
	Function list[int]      `json:"function"`
	Basis    map[int]string `json:"basis"`
	Swamped  map[int]bool   `json:"swamped"`
	Coverage map[int]string `json:"coverage"`
}

func newData(result *annotate.Result) *data {
	p, table := model.Unseal(result.Session), result.Table
	files := fileIndexes(p)
	d := &data{
		Metrics: []metric{}, Metric: table.DefaultMetric, Covered: table.Coverage != nil, Findings: []finding{},
		Files: newFiles(result), Functions: newFunctionTable(result, files), Lines: newLineTable(table, files),
		Flame: newFlame(result), Start: start(result, files),
	}
	if d.Metric < 0 && len(table.Metrics) > 0 {
		d.Metric = 0
	}
	for _, m := range table.Metrics {
		d.Metrics = append(d.Metrics, metric{printable(m.Name), printable(m.Unit), printable(m.Basis), m.Total, m.Unattributed, m.SelfOnly})
	}
	for _, f := range table.Findings {
		headline, _, _ := strings.Cut(f.Message, "\n")
		d.Findings = append(d.Findings, finding{place{files[f.File], f.Line}, f.Severity, printable(headline)})
	}
	return d
}

// fileIndexes maps paths to indexes, and "" to model.None.
func fileIndexes(p *model.Profile) map[string]int {
	indexes := map[string]int{"": model.None}
	for i, file := range p.Files {
		indexes[file.Path] = i
	}
	return indexes
}

// start picks the function that was asked for, else the first finding, else the
// user's costliest line.
func start(result *annotate.Result, files map[string]int) place {
	p := result.Provenance
	if file, known := files[p.FunctionFile]; known && file != model.None {
		return place{file, p.FunctionLine}
	}
	if findings := result.Table.Findings; len(findings) > 0 {
		return place{files[findings[0].File], findings[0].Line}
	}
	if file, known := files[p.Target]; known && file != model.None && result.IsCoverage() {
		return place{file, 1}
	}
	for _, line := range result.Table.Lines {
		if !result.Owns(line.File) {
			continue
		}
		if result.IsCoverage() {
			return place{files[line.File], 1}
		}
		return place{files[line.File], line.Line}
	}
	if lines := result.Table.Lines; len(lines) > 0 {
		return place{files[lines[0].File], lines[0].Line}
	}
	return place{model.None, 0}
}

func newCostTable(metrics int) costTable {
	return costTable{Self: make([]list[int64], metrics), Total: make([]list[int64], metrics)}
}

func (t *costTable) add(file, line int, cost analysis.Cost) {
	t.File, t.Line = append(t.File, file), append(t.Line, line)
	for m := range t.Self {
		t.Self[m], t.Total[m] = append(t.Self[m], cost.Self[m]), append(t.Total[m], cost.Total[m])
	}
}

func newFunctionTable(result *annotate.Result, files map[string]int) functionTable {
	t := functionTable{costTable: newCostTable(len(result.Metrics)), Coverage: map[int]*analysis.Coverage{}}
	for row, f := range result.Table.Functions {
		t.add(files[f.File], f.Line, f.Cost)
		t.Name = append(t.Name, printable(result.FunctionName(f.Package, f.Name, f.File)))
		if f.Coverage != nil {
			t.Coverage[row] = f.Coverage
		}
	}
	return t
}

func newLineTable(table *analysis.Table, files map[string]int) lineTable {
	type key struct{ file, name string }
	namesakes := map[key][]int{}
	for row, f := range table.Functions {
		namesakes[key{f.File, f.Name}] = append(namesakes[key{f.File, f.Name}], row)
	}
	t := lineTable{costTable: newCostTable(len(table.Metrics)), Basis: map[int]string{}, Swamped: map[int]bool{}, Coverage: map[int]string{}}
	for row, line := range table.Lines {
		t.add(files[line.File], line.Line, line.Cost)
		t.Function = append(t.Function, nearestAbove(table.Functions, namesakes[key{line.File, line.Function}], line.Line))
		if line.Basis != "" {
			t.Basis[row] = printable(line.Basis)
		}
		if line.Swamped {
			t.Swamped[row] = true
		}
		if line.Coverage != "" {
			t.Coverage[row] = line.Coverage
		}
	}
	return t
}

// nearestAbove tells apart the functions of a file that share a name, such as Go's init.
func nearestAbove(functions []analysis.Function, rows []int, line int) int {
	if len(rows) == 0 {
		return model.None
	}
	best := rows[0]
	for _, row := range rows {
		if first := functions[row].Line; first <= line && (first > functions[best].Line || functions[best].Line > line) {
			best = row
		}
	}
	return best
}

// separators replaces the line and paragraph separators, which would break a row.
var separators = strings.NewReplacer("\u2028", "\uFFFD", "\u2029", "\uFFFD")

func printable(text string) string { return separators.Replace(units.Printable(text)) }

func printableLines(text string) string { return separators.Replace(units.PrintableLines(text)) }

func shortPlace(file string, line int) string {
	return fmt.Sprintf("%s:%d", printable(path.Base(file)), line)
}
