package page

import (
	"slices"

	"linecost/internal/model"
	"linecost/internal/units"
)

// explain notes how to read a metric's graph, or empties it and says why.
func (b *flameBuilder) explain(m int) {
	g, name := &b.Graphs[m], printable(b.profile.Metrics[m].Name)
	switch {
	case b.profile.Metrics[m].Peak:
		*g = graph{Note: name + " is a peak, and peaks do not add up to a flame graph. The tables have it."}
	case !slices.ContainsFunc(g.Values, func(value int64) bool { return value > 0 }):
		*g = graph{Note: b.Absence}
		if slices.Contains(b.stacked, true) || slices.Contains(b.counted, true) {
			g.Note = "This session has no " + name + " to draw. Choose another metric."
		}
	case slices.Min(g.Values) < 0:
		g.Note = "Negative costs have no width, so they are left out here. The tables have them."
	case g.Fitted:
		g.Note = b.fittedNote()
	case !b.stacked[m] && slices.Contains(b.stacked, true):
		g.Note = name + " has no call stacks, so this shows functions and their lines."
	case !b.stacked[m]:
		g.Note = "This session has no call stacks, so this shows functions and their lines. Mode time-flame records them."
	}
}

// fewSamples is the count below which shares are too rough to trust.
const fewSamples = 100

// fittedNote says what the calls rest on: a run whose lines were all measured
// has no reason to gather many samples, or to warn of few.
func (b *flameBuilder) fittedNote() string {
	var count int64
	if m, err := model.FindMetric(b.profile.Metrics, model.Samples); err == nil {
		for _, stack := range b.profile.Stacks {
			count += stack.Values[m]
		}
	}
	if count > 0 && count < fewSamples {
		return "The calls beneath each line (~) rest on only " + units.Plural(count, "CPU sample") + "; mode time-flame gathers more."
	}
	return "The calls beneath each line (~) are CPU samples, fitted into its time."
}

func absence(p *model.Profile) string {
	const remedy = " For a flame graph, profile in mode time-flame: linecost run --mode time-flame TARGET"
	switch {
	case p.Mode == model.ModeCoverage:
		return "A coverage run counts lines, and records no call stacks." + remedy
	case p.Mode == model.ModeNone:
		return "Mode none records only how long the run took." + remedy
	case p.Status != model.StatusOK:
		return "The run ended before it recorded any call stacks."
	case p.Mode.NeedsStacks():
		return "The run recorded no call stacks. Give it more work, or profile one function: linecost run --func NAME TARGET"
	}
	return "This session has no call stacks." + remedy
}
