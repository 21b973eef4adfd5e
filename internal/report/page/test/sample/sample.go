// Package sample makes sessions with known figures, for the page's Go and browser tests.
package sample

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"linecost/internal/model"
)

const ms = int64(time.Millisecond)

// Source is the text of app/main.go.
const Source = `package main

func main() {
	parse(read())
	render()
}

func parse(text string) {
	words := split(text)
	sort.Strings(words)
	count++
	total += count
}

func render() {
	if wide { sort.Strings(rows) }
	flush()
}
`

// Hostile is text that would do harm if it were ever more than text.
const Hostile = "</script><!--<script>document.title='ran'</script><img src=x onerror=alert(1)>\"'&amp;\u2028\u202e\x1b\xff"

// program is the Source, and a library that it calls.
type program struct {
	*model.Builder
	main, parse, render, sort int
}

func newProgram(mode model.Mode, metrics ...model.Metric) *program {
	p := &program{Builder: model.NewBuilder(metrics...)}
	p.ID, p.Mode, p.Duration = "s1", mode, 2*time.Second
	p.Provenance = model.Provenance{Target: "app", Via: "TestApp"}
	var library strings.Builder
	for line := 1; line <= 200; line++ {
		fmt.Fprintf(&library, "library line %d\n", line)
	}
	own := p.AddFile(model.File{Path: "app/main.go", Own: true, Text: model.KnownText(Source)})
	sort := p.AddFile(model.File{Path: "/go/sort/sort.go", Text: model.KnownText(library.String())})
	p.main = p.AddFunction(model.Function{Name: "main", File: own, Line: 3})
	p.parse = p.AddFunction(model.Function{Name: "parse", File: own, Line: 8})
	p.render = p.AddFunction(model.Function{Name: "render", File: own, Line: 15})
	p.sort = p.AddFunction(model.Function{Name: "Strings", Package: "sort", File: sort, Line: 100})
	return p
}

func (p *program) at(function, line int) model.Site {
	return model.Site{File: p.Functions[function].File, Function: function, Span: model.Span{Line: line}}
}

// stack adds a stack, outermost site first.
func (p *program) stack(values map[string]int64, sites ...model.Site) {
	stack := model.Stack{Values: p.Values(values)}
	for _, site := range slices.Backward(sites) {
		stack.Locations = append(stack.Locations, p.AddLocation(site))
	}
	p.Stacks = append(p.Stacks, stack)
}

func sampled(name string) model.Metric  { return model.NewMetric(name, model.Sampled) }
func measured(name string) model.Metric { return model.NewMetric(name, model.Measured) }

// Stacks is 100 ms of samples: parse has 60, render 30, and 10 have no place.
func Stacks() *model.Profile {
	p := newProgram(model.ModeTimeFlame, sampled(model.CPU), measured("alloc_bytes"))
	cost := func(cpu, bytes int64) map[string]int64 {
		return map[string]int64{model.CPU: cpu * ms, "alloc_bytes": bytes}
	}
	p.stack(cost(40, 0), p.at(p.main, 4), p.at(p.parse, 10), p.at(p.sort, 104))
	p.stack(cost(20, 1000), p.at(p.main, 4), p.at(p.parse, 9))
	p.stack(cost(25, 3000), p.at(p.main, 5), p.at(p.render, 16), p.at(p.sort, 104))
	p.stack(cost(5, 0), p.at(p.main, 5), p.at(p.render, 17))
	p.stack(cost(10, 0))
	p.Warn("too few samples to trust the times")
	return p.Profile
}

// Counters is the measured lines of parse, with no stacks.
func Counters() *model.Profile { return counters().Profile }

func counters() *program {
	p := newProgram(model.ModeStatement, measured(model.Time), measured(model.Hits), measured(model.Calls), sampled(model.CPU))
	focus := p.at(p.parse, 8)
	focus.EndLine = 13
	p.Focus = &focus
	p.Provenance.Function, p.Provenance.FunctionFile, p.Provenance.FunctionLine = "parse", "app/main.go", 8
	p.Counters = []model.Counter{
		{Site: p.at(p.parse, 8), Entry: true, Self: []int64{0, 0, 3, 0}},
		{Site: p.at(p.parse, 9), Self: []int64{20 * ms, 3, 0, 0}},
		{Site: p.at(p.parse, 10), Self: []int64{40 * ms, 3, 0, 0}},
		{Site: p.at(p.parse, 11), Self: []int64{20 * ms, 1200, 0, 0}, Basis: model.Sampled},
		{Site: p.at(p.parse, 12), Self: []int64{20 * ms, 1200, 0, 0}, Swamped: true},
	}
	return p
}

// Focused adds samples to Counters: fewer than line 10's time, and more than line 9's.
func Focused() *model.Profile {
	p := counters()
	p.stack(map[string]int64{model.CPU: 30 * ms}, p.at(p.main, 4), p.at(p.parse, 10), p.at(p.sort, 104))
	p.stack(map[string]int64{model.CPU: 30 * ms}, p.at(p.main, 4), p.at(p.parse, 9), p.at(p.render, 17))
	p.stack(map[string]int64{model.CPU: 10 * ms}, p.at(p.main, 4), p.at(p.parse, 9))
	return p.Profile
}

// Coverage has line 4 hit, 9 missed and 16 partly covered.
func Coverage() *model.Profile {
	p := newProgram(model.ModeCoverage, measured(model.Hits))
	p.Blocks = []model.Block{
		{Site: p.at(p.main, 4), Count: 7}, {Site: p.at(p.parse, 9)},
		{Site: p.at(p.render, 16), Count: 2}, {Site: p.at(p.render, 16)},
	}
	return p.Profile
}

// None recorded only its duration.
func None() *model.Profile {
	b := model.NewBuilder()
	b.Mode, b.Duration, b.Provenance.Target = model.ModeNone, 2*time.Second, "app"
	return b.Profile
}

// Failed did not build.
func Failed() *model.Profile {
	p := newProgram(model.ModeStatement, measured(model.Time))
	p.Duration = 0
	p.Fail("the build failed")
	p.Facts = []model.Fact{{Site: p.at(p.render, 17), Kind: model.BuildError, Message: "undefined: flush"}}
	return p.Profile
}

// Unsafe has the Hostile text in every place that takes text.
func Unsafe() *model.Profile {
	p := &program{Builder: model.NewBuilder(model.Metric{Name: Hostile, Unit: Hostile, Basis: Hostile})}
	p.ID, p.Name, p.Mode, p.Status, p.Failure = Hostile, Hostile, Hostile, Hostile, Hostile
	p.Provenance = model.Provenance{Function: Hostile, Via: Hostile, Args: []string{Hostile}, Tools: map[string]string{Hostile: Hostile}}
	p.Warn(Hostile)
	file := p.AddFile(model.File{Path: Hostile, Own: true, Text: model.KnownText(Hostile + "\n" + Hostile)})
	site := p.at(p.AddFunction(model.Function{Name: Hostile, File: file, Line: 1}), 2)
	p.stack(map[string]int64{Hostile: 5}, site)
	p.Facts = []model.Fact{{Site: site, Kind: Hostile, Message: Hostile}}
	return p.Profile
}

// Deep has one function that recurses 2,000 times, and beside it one too cheap to draw.
func Deep() *model.Profile {
	p := newProgram(model.ModeTimeFlame, sampled(model.CPU))
	recursion := slices.Repeat([]model.Site{p.at(p.parse, 9)}, 2000)
	p.stack(map[string]int64{model.CPU: 1000 * ms}, append(recursion, p.at(p.sort, 104))...)
	p.stack(map[string]int64{model.CPU: 1000}, p.at(p.parse, 9), p.at(p.render, 17))
	return p.Profile
}
