package analysis

import (
	"cmp"
	"slices"

	"linecost/internal/model"
	"linecost/internal/source"
)

// sums accumulates a profile's parts into rows.
type sums struct {
	profile  *model.Profile
	metrics  []Metric
	lines    []*lineRow
	byLine   map[lineKey]*lineRow
	coverage *Coverage
	// functions is indexed as the profile's are, and is nil where there is no cost.
	functions []*functionRow
	texts     map[int]*source.Text
}

type lineKey struct{ file, line int }

type lineRow struct {
	Line
	file, function int
	// own is Self plus what libraries did for the line, if it is the user's.
	own []int64
	// lastStack is the number of the last stack that added to Total.
	lastStack int
	counted   bool
}

type functionRow struct {
	Function
	lastStack int
}

func newSums(p *model.Profile) *sums {
	s := &sums{profile: p, byLine: map[lineKey]*lineRow{}, functions: make([]*functionRow, len(p.Functions)), texts: map[int]*source.Text{}}
	for _, m := range p.Metrics {
		s.metrics = append(s.metrics, Metric{Name: m.Name, Unit: m.Unit, Basis: string(m.Basis), Canonical: m.Canonical, SelfOnly: m.SelfOnly})
	}
	return s
}

func (s *sums) zeros() []int64 { return make([]int64, len(s.metrics)) }

// line returns a site's row, or nil if it has no line.
func (s *sums) line(site model.Site) *lineRow {
	if !site.Located() {
		return nil
	}
	key := lineKey{site.File, site.Line}
	if s.byLine[key] == nil {
		row := &lineRow{file: site.File, function: site.Function, own: s.zeros(), Line: Line{
			File: s.profile.Files[site.File].Path, Line: site.Line, Cost: Cost{s.zeros(), s.zeros()},
		}}
		if site.Function != model.None {
			row.Function = s.profile.Functions[site.Function].Name
		}
		s.byLine[key], s.lines = row, append(s.lines, row)
	}
	return s.byLine[key]
}

// function returns a function's row, or nil for model.None.
func (s *sums) function(index int) *functionRow {
	if index == model.None {
		return nil
	}
	if s.functions[index] == nil {
		f := s.profile.Functions[index]
		row := &functionRow{Function: Function{Name: f.Name, Package: f.Package, Line: f.Line, Cost: Cost{s.zeros(), s.zeros()}}}
		if f.File != model.None {
			row.File = s.profile.Files[f.File].Path
		}
		s.functions[index] = row
	}
	return s.functions[index]
}

// text returns a file as it was profiled, or nil.
func (s *sums) text(file int) *source.Text {
	if _, tried := s.texts[file]; !tried {
		s.texts[file] = nil
		if read := s.profile.Files[file].Text; read != nil {
			if content, err := read(); err == nil {
				s.texts[file] = source.NewText(content)
			}
		}
	}
	return s.texts[file]
}

func (s *sums) add(into, values []int64) {
	for i, metric := range s.profile.Metrics {
		into[i] = metric.Combine(into[i], values[i])
	}
}

// addSelf charges values to the whole, a line and a function. Either may be nil.
func (s *sums) addSelf(line *lineRow, function *functionRow, values []int64) {
	for i, metric := range s.profile.Metrics {
		s.metrics[i].Total = metric.Combine(s.metrics[i].Total, values[i])
		if line == nil && !metric.SelfOnly {
			s.metrics[i].Unattributed = metric.Combine(s.metrics[i].Unattributed, values[i])
		}
	}
	if line != nil {
		s.add(line.Self, values)
	}
	if function != nil {
		s.add(function.Self, values)
	}
}

type frame struct {
	line     *lineRow
	function *functionRow
}

// frames returns a location's rows. Under a focus, other code has none, so what
// it costs falls to the line that called it.
func (s *sums) frames(location model.Location) []frame {
	frames := []frame{}
	for _, site := range location.Sites {
		if focus := s.profile.Focus; focus == nil || (site.File == focus.File && focus.HasLine(site.Line)) {
			frames = append(frames, frame{s.line(site), s.function(site.Function)})
		}
	}
	if len(location.Sites) == 0 && s.profile.Focus == nil {
		return []frame{{}}
	}
	return frames
}

func (s *sums) addStacks() {
	resolved := make([][]frame, len(s.profile.Locations))
	var frames []frame
	for i, stack := range s.profile.Stacks {
		frames = frames[:0]
		for _, location := range stack.Locations {
			if resolved[location] == nil {
				resolved[location] = s.frames(s.profile.Locations[location])
			}
			frames = append(frames, resolved[location]...)
		}
		s.addStack(i+1, frames, stack.Values)
	}
}

func (s *sums) addStack(number int, frames []frame, values []int64) {
	var leaf frame
	if len(frames) > 0 {
		leaf = frames[0]
	}
	s.addSelf(leaf.line, leaf.function, values)
	owned := false
	for _, f := range frames {
		if f.line != nil && f.line.lastStack != number {
			f.line.lastStack = number
			s.add(f.line.Total, values)
			if !owned && s.profile.Files[f.line.file].Own {
				owned = true
				s.add(f.line.own, values)
			}
		}
		if f.function != nil && f.function.lastStack != number {
			f.function.lastStack = number
			s.add(f.function.Total, values)
		}
	}
}

// addCounters sums statements into lines. A line's hits are those of its first
// statement: `if x { return }` ran as often as its condition did.
func (s *sums) addCounters() {
	counters := slices.Clone(s.profile.Counters)
	slices.SortStableFunc(counters, func(a, b model.Counter) int { return cmp.Compare(a.Column, b.Column) })
	for _, counter := range counters {
		values := slices.Clone(counter.Self)
		function := s.function(counter.Function)
		if counter.Entry {
			s.addEntry(counter, function)
			continue
		}
		line := s.line(counter.Site)
		if line != nil {
			for i, metric := range s.metrics {
				if metric.SelfOnly && line.counted {
					values[i] = 0
				}
			}
			line.counted = true
			s.noteCounter(line, counter, values)
		}
		s.addSelf(line, function, values)
	}
}

// addEntry gives a function's own line a row only if entering it took time.
func (s *sums) addEntry(counter model.Counter, function *functionRow) {
	counts, costs := s.zeros(), s.zeros()
	for i, metric := range s.metrics {
		if metric.SelfOnly {
			counts[i] = counter.Self[i]
		} else {
			costs[i] = counter.Self[i]
		}
	}
	s.addSelf(nil, function, counts)
	if function != nil && counter.Total != nil {
		raise(function.Total, counter.Total)
	}
	if slices.ContainsFunc(costs, func(cost int64) bool { return cost != 0 }) {
		line := s.line(counter.Site)
		s.addSelf(line, function, costs)
		if line != nil {
			counter.Total = nil
			s.noteCounter(line, counter, costs)
		}
	}
}

func (s *sums) noteCounter(line *lineRow, counter model.Counter, values []int64) {
	s.add(line.own, values)
	// Statements on one line nest or follow each other, so the line's total is
	// the largest of theirs, or else the sum that settle gives it.
	raise(line.Total, counter.Total)
	line.Basis = cmp.Or(line.Basis, string(counter.Basis))
	line.Swamped = line.Swamped || counter.Swamped
}

func raise(values, floor []int64) {
	for i := range floor {
		values[i] = max(values[i], floor[i])
	}
}

// settle keeps each total between its own cost and the whole. Measured and
// sampled parts come from different runs, and need not agree exactly.
func (s *sums) settle() {
	if len(s.profile.Counters) == 0 && len(s.profile.Blocks) == 0 {
		return // Stacks agree by construction, and may be negative in a difference.
	}
	clamp := func(cost Cost) {
		for i, metric := range s.metrics {
			cost.Total[i] = max(cost.Self[i], min(cost.Total[i], metric.Total))
		}
	}
	for _, row := range s.lines {
		clamp(row.Cost)
	}
	for _, row := range s.functions {
		if row != nil {
			clamp(row.Cost)
		}
	}
}
