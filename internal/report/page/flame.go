package page

import (
	"cmp"
	"math"
	"slices"

	"linecost/internal/annotate"
	"linecost/internal/model"
)

// flame is a call tree. Node 0 is the whole, and a node comes after its parent.
type flame struct {
	Frames []frame `json:"frames"`
	// Frame and Up have an entry for each node. Up is how far back its parent
	// is, which is mostly 1 and so takes little room.
	Frame []int32 `json:"frame"`
	Up    []int32 `json:"up"`
	// Focused is true if node 1 is the profiled function, and holds all the rest.
	Focused bool `json:"focused"`
	// Leaves are the nodes that have a cost of their own.
	Leaves list[int32] `json:"leaves"`
	// Graphs has an entry for each metric.
	Graphs list[graph] `json:"graphs"`
	// Absence says why there is no graph, if there are no metrics.
	Absence string `json:"absence"`
}

type graph struct {
	// Values has the own cost of each leaf. It is empty if there is nothing to draw.
	Values list[int64] `json:"values"`
	// Fitted is true if CPU samples supply what the measured lines called.
	Fitted bool `json:"fitted"`
	// Note explains the graph, or its absence.
	Note string `json:"note"`
}

type flameBuilder struct {
	flame
	profile *model.Profile
	frames  *frames
	// root is the node that stacks start from.
	root     int32
	children map[edge]int32
	// leafOf gives a node's index in Leaves.
	leafOf map[int32]int
	// stacked and counted say, by metric, which parts of the profile have it.
	stacked, counted []bool
	// callees lists the leaves beneath each line of the profiled function.
	callees map[int32][]int
}

type edge struct{ parent, frame int32 }

func newFlame(result *annotate.Result) *flame {
	p := model.Unseal(result.Session)
	b := &flameBuilder{
		flame:   flame{Frame: []int32{everythingFrame}, Up: []int32{0}, Graphs: make([]graph, len(p.Metrics)), Absence: absence(p)},
		profile: p, frames: newFrames(result), children: map[edge]int32{}, leafOf: map[int32]int{}, callees: map[int32][]int{},
		stacked: make([]bool, len(p.Metrics)), counted: make([]bool, len(p.Metrics)),
	}
	if p.Focus != nil {
		b.root, b.Focused = b.child(0, b.frames.function(*p.Focus)), true
	}
	b.addStacks()
	b.addCounters()
	b.fitCallees()
	for m := range b.Graphs {
		b.explain(m)
	}
	b.Frames = b.frames.list
	return &b.flame
}

func (b *flameBuilder) child(parent, frame int32) int32 {
	node, known := b.children[edge{parent, frame}]
	if !known {
		node = int32(len(b.Frame))
		b.children[edge{parent, frame}] = node
		b.Frame, b.Up = append(b.Frame, frame), append(b.Up, node-parent)
	}
	return node
}

// charge adds to a node's own cost, and returns its leaf and whether that is new.
func (b *flameBuilder) charge(node int32, values []int64, has []bool) (leaf int, added bool) {
	leaf, known := b.leafOf[node]
	if !known {
		leaf = len(b.Leaves)
		b.leafOf[node], b.Leaves = leaf, append(b.Leaves, node)
	}
	for m, value := range values {
		if !known {
			b.Graphs[m].Values = append(b.Graphs[m].Values, 0)
		}
		b.Graphs[m].Values[leaf] += value
		has[m] = has[m] || value != 0
	}
	return leaf, !known
}

// step is a site, as a stack passes through it.
type step struct {
	frame   int32
	focused bool
}

func (b *flameBuilder) steps(location model.Location) []step {
	if len(location.Sites) == 0 {
		return []step{{frame: unknownFrame}}
	}
	steps := make([]step, len(location.Sites))
	for i, site := range location.Sites {
		if focus := b.profile.Focus; focus != nil && site.File == focus.File && focus.HasLine(site.Line) {
			steps[i] = step{b.frames.line(site), true}
		} else {
			steps[i] = step{frame: b.frames.function(site)}
		}
	}
	return steps
}

// addStacks cuts each stack at its innermost line of the profiled function, if
// there is one, because that is the line that the tables charge.
func (b *flameBuilder) addStacks() {
	resolved := make([][]step, len(b.profile.Locations))
	var steps []step
	for _, stack := range b.profile.Stacks {
		steps = steps[:0]
		for _, location := range stack.Locations {
			if resolved[location] == nil {
				resolved[location] = b.steps(b.profile.Locations[location])
			}
			steps = append(steps, resolved[location]...)
		}
		cut := slices.IndexFunc(steps, func(s step) bool { return s.focused })
		if b.Focused {
			steps = steps[:cut+1]
		}
		if len(steps) == 0 {
			steps = append(steps, step{frame: unknownFrame})
		}
		node := b.root
		for _, s := range slices.Backward(steps) {
			node = b.child(node, s.frame)
		}
		if leaf, added := b.charge(node, stack.Values, b.stacked); added && cut > 0 {
			line := b.child(b.root, steps[cut].frame)
			b.callees[line] = append(b.callees[line], leaf)
		}
	}
}

// addCounters puts lines beneath their functions. As in the tables, a line's hits
// are those of its first statement, and calls belong to the function.
func (b *flameBuilder) addCounters() {
	counters := slices.Clone(b.profile.Counters)
	slices.SortStableFunc(counters, func(a, b model.Counter) int { return cmp.Compare(a.Column, b.Column) })
	seen := map[int32]bool{}
	for _, counter := range counters {
		function := b.root
		if !b.Focused {
			function = b.child(0, b.frames.function(counter.Site))
		}
		line := b.child(function, b.frames.line(counter.Site))
		costs, counts := slices.Clone(counter.Self), make([]int64, len(counter.Self))
		for m, metric := range b.profile.Metrics {
			if metric.SelfOnly && (counter.Entry || seen[line]) {
				costs[m], counts[m] = 0, costs[m]
			}
		}
		b.charge(line, costs, b.counted)
		if counter.Entry {
			b.charge(function, counts, b.counted)
		} else {
			seen[line] = true
		}
	}
}

// fitCallees shows what the profiled function's measured lines called, from CPU
// samples. Samples shrink to fit a line but never grow to fill it, so time that
// the line spent waiting stays its own.
func (b *flameBuilder) fitCallees() {
	wall, noWall := model.FindMetric(b.profile.Metrics, model.Time)
	cpu, noCPU := model.FindMetric(b.profile.Metrics, model.CPU)
	if noWall != nil || noCPU != nil || b.stacked[wall] || b.profile.Metrics[wall].Unit != b.profile.Metrics[cpu].Unit {
		return
	}
	times, samples := b.Graphs[wall].Values, b.Graphs[cpu].Values
	for line, callees := range b.callees {
		own, charged := b.leafOf[line]
		if !charged || times[own] <= 0 {
			continue
		}
		sampled := samples[own]
		for _, callee := range callees {
			sampled += samples[callee]
		}
		scale := float64(times[own]) / float64(max(sampled, times[own]))
		for _, callee := range callees {
			times[callee] = max(0, min(times[own], int64(math.Round(float64(samples[callee])*scale))))
			times[own] -= times[callee]
			b.Graphs[wall].Fitted = b.Graphs[wall].Fitted || times[callee] > 0
		}
	}
}
