package profiling_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"linecost/analysis"
	"linecost/internal/model"
	"linecost/internal/source"
	"linecost/internal/testenv"
	"linecost/profiling"
)

var expectation = regexp.MustCompile(`// hits (\d+)(?: (self|total) (\d+))?\s*$`)

// leastNap is a little under the fixture's sleep, since probes subtract their cost.
const leastNap = int64(19 * time.Millisecond)

func statementsProject(t *testing.T) *project {
	t.Helper()
	return projectAt(t, testenv.Copy(t, filepath.Join(testenv.Root(), "testdata", "statements")))
}

// checkExpectations compares a result with the fixture's comments. A sleep is
// never short, so lower bounds hold on any machine, however busy.
func checkExpectations(t *testing.T, r *result, first, last int, timed bool) {
	t.Helper()
	text, checked := source.NewText(testenv.ReadFile(t, r.path("statements.go"))), 0
	for line := first; line <= last; line++ {
		match := expectation.FindStringSubmatch(text.Line(line))
		if match == nil {
			continue
		}
		checked++
		row := r.at("statements.go", line)
		if hits := row.Self[r.metric("hits")]; strconv.FormatInt(hits, 10) != match[1] {
			t.Errorf("%d hits on line %d: %s", hits, line, text.Line(line))
		}
		if naps, err := strconv.ParseInt(match[3], 10, 64); timed && err == nil {
			if got := map[string][]int64{"self": row.Self, "total": row.Total}[match[2]][r.metric("time")]; got < naps*leastNap {
				t.Errorf("only %v on line %d: %s", time.Duration(got), line, text.Line(line))
			}
		}
	}
	if checked == 0 {
		t.Error("the fixture expects nothing")
	}
}

func TestEachKindOfStatement(t *testing.T) {
	t.Parallel()
	for _, name := range []string{
		"Blocking", "Deferred", "Recovered", "Labels", "Recursive", "Closure", "Goroutines", "RangeOverFunc",
		"LeavingAnIterator", "Headers", "Stack.Push",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := statementsProject(t)
			r := p.run("ok", profiling.Request{Target: "statements.go", Function: name})
			function, _ := source.Parse("statements.go", source.NewText(testenv.ReadFile(t, p.path("statements.go")))).Named(name, 0)
			checkExpectations(t, r, function.Line, function.EndLine, true)

			// Nothing is charged twice, so the right lines' naps leave none for the wrong ones.
			ran, total := model.Unseal(r.Session).Duration, r.Metrics[r.metric("time")].Total
			if name != "Goroutines" && total > int64(ran) {
				t.Errorf("the lines add up to %v in a run of %v", time.Duration(total), ran)
			}
			for _, counter := range model.Unseal(r.Session).Counters {
				if counter.Total != nil && counter.Total[0] > total+int64(time.Millisecond) {
					t.Errorf("line %d has a total of %d in %d", counter.Line, counter.Total[0], total)
				}
			}
			if len(r.Functions) != 1 || r.Functions[0].Name != name || r.Functions[0].Total[r.metric("time")] != total {
				t.Errorf("functions: %+v", r.Functions)
			}
		})
	}
}

func TestWholePackageHasExactHitsAndSampledTime(t *testing.T) {
	t.Parallel()
	r := statementsProject(t).run("ok", profiling.Request{Target: "."})
	checkExpectations(t, r, 1, 1000, false)
	if cpu, hits := r.Metrics[r.metric("cpu")], r.Metrics[r.metric("hits")]; cpu.Basis != "sampled" || hits.Basis != "measured" {
		t.Errorf("metrics: %+v", r.Metrics)
	}
	i := slices.IndexFunc(r.Functions, func(f analysis.Function) bool { return f.Name == "Recursive" })
	if i < 0 || r.Functions[i].Self[r.metric("calls")] != 4 {
		t.Errorf("Recursive should have 4 calls: %+v", r.Functions)
	}
}

func TestConcurrentHitsAreExactAndRaceFree(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "gcc")
	race := configWith(func(c *profiling.Config) { c.TestFlags = []string{"-race"} })
	r := statementsProject(t).run("ok", profiling.Request{Target: "statements.go", Function: "Contended", Config: race})
	checkExpectations(t, r, r.lineNumber("statements.go", "func Contended"), 1000, false)
}

func TestWindowsSpellingGivesTheSameResult(t *testing.T) {
	t.Parallel()
	p := statementsProject(t)
	text := testenv.ReadFile(t, p.path("statements.go")) + "func raw(s string) bool {\n\tswitch {\n\tcase s == `a\nb`:\n\t}\n\treturn true\n}\n"
	testenv.WriteFile(t, p.path("statements.go"), source.BOM+strings.ReplaceAll(text, "\n", "\r\n"))
	checkExpectations(t, p.run("ok", profiling.Request{Target: "."}), 1, 1000, false)
}

const hotLoop = goMod + `-- p.go --
package p

import (
	"sync"
	"time"
)

var once sync.Once

func Spin(n int) (x uint64) {
	time.Sleep(time.Millisecond)
	for i := 0; i < n; i++ {
		x = x*6364136223846793005 + uint64(i)/(x|1)
	}
	return x
}

func Outer() uint64 {
	x := Spin(20_000_000)
	return x + 1
}
-- p_test.go --
package p

import "testing"

func TestSpin(t *testing.T) { Spin(1_000_000) }

func TestOuter(t *testing.T) { Outer() }

func BenchmarkOuter(b *testing.B) {
	for range b.N {
		Outer()
	}
}
`

func TestFastLinesAreShownFirstAndThenSampled(t *testing.T) {
	t.Parallel()
	p := newProject(t, hotLoop)
	var preview *result
	r := p.run("ok", profiling.Request{Target: "p.go", Function: "Spin", Preview: func(s *profiling.Session) { preview = p.resultOf(s, "") }})
	if preview == nil {
		t.Fatal("there was no first result")
	}
	if first := preview.line("p.go", "x = x*"); !first.Swamped || first.Basis != "" || preview.ID() != r.ID() {
		t.Errorf("first result: %+v", first)
	}
	if fast := r.line("p.go", "x = x*"); fast.Basis != "sampled" || fast.Swamped || fast.Self[r.metric("time")] == 0 {
		t.Errorf("refined result: %+v %v", fast, r.Warnings())
	}
	r.wantHits("p.go", "x = x*", 1_000_000)
	if slow := r.line("p.go", "time.Sleep"); slow.Basis != "" || slow.Self[r.metric("time")] < 900_000 {
		t.Errorf("the sleep should stay measured: %+v", slow)
	}
	if sessions, _ := p.engine.Sessions(); len(sessions) != 1 {
		t.Errorf("the refined session should replace the first: %+v", sessions)
	}
}

func TestAFastLineKeepsARareWait(t *testing.T) {
	t.Parallel()
	r := newProject(t, goMod+`-- p.go --
package p

import "time"

func flush(i int) {
	if i == 7 {
		time.Sleep(time.Second)
	}
}

func Mixed() (x int) {
	for i := range 1_000_000 {
		x += i / (x | 1)
		flush(i)
	}
	return x
}
-- p_test.go --
package p

import "testing"

func TestMixed(t *testing.T) { Mixed() }
`).run("ok", profiling.Request{Target: "p.go", Function: "Mixed"})
	// What a busy machine would explain is taken off, so the bound is loose.
	if line := r.line("p.go", "\tflush(i)"); line.Self[r.metric("time")] < int64(time.Second/4) || line.Basis != "" || line.Swamped {
		t.Errorf("%+v", line)
	}
}

func TestWorkBeforeMainIsNeverLost(t *testing.T) {
	t.Parallel()
	p := newProject(t, goMod+`-- lib/lib.go --
package lib

var Table = build()

func build() (x uint64) {
	for i := range uint64(300_000_000) {
		x = x*6364136223846793005 + i
	}
	return x
}
-- main.go --
package main

import "example.com/p/lib"

func main() { println(lib.Table) }
`)
	r := p.run("ok", profiling.Request{Target: "main.go", Mode: profiling.ModeTimeFlame})
	if cpu := r.Metrics[r.metric("cpu")]; cpu.Unattributed < cpu.Total/2 {
		t.Errorf("%+v", cpu)
	}
	mustContain(t, strings.Join(r.Warnings(), "\n"), "initialising imported packages")
	r = p.run("ok", profiling.Request{Target: "lib", Via: ".:main", Mode: profiling.ModeTimeFlame})
	if r.Functions[0].Name != "build" {
		t.Errorf("%+v", r.Functions)
	}
}

func TestBenchmarkHitsLeaveOutCalibration(t *testing.T) {
	t.Parallel()
	r := newProject(t, hotLoop).run("ok", profiling.Request{Target: "p.go", Function: "Outer"})
	iterations := model.Unseal(r.Session).Provenance.Iterations
	if r.Via() != "BenchmarkOuter" || iterations == 0 {
		t.Fatalf("via %s, %d iterations", r.Via(), iterations)
	}
	if iterations > 1 {
		iterations++ // Go tries a benchmark once before the run that it reports.
	}
	r.wantHits("p.go", "x := Spin", iterations)
}

func TestStackTracesGiveCalleesUnlessSwitchedOff(t *testing.T) {
	t.Parallel()
	p := newProject(t, hotLoop)
	for _, capture := range []bool{true, false} {
		r := p.run("ok", profiling.Request{Target: "p.go", Function: "Outer", Config: configWith(func(c *profiling.Config) {
			c.CaptureStackTraces, c.BuildFlags = capture, []string{"-gcflags=-l"}
		})})
		callees := analysis.Callees(r.Session, "p.go", r.lineNumber("p.go", "x := Spin"))
		if found := len(callees) > 0 && callees[0].Name == "Spin"; found != capture {
			t.Errorf("capture_stack_traces = %v gave callees %+v", capture, callees)
		}
	}
}

func TestTimeFlameRepeatsAShortTest(t *testing.T) {
	t.Parallel()
	r := newProject(t, hotLoop).run("ok", profiling.Request{Target: "p.go", Via: "TestSpin", Mode: profiling.ModeTimeFlame})
	mustContain(t, strings.Join(r.Warnings(), "\n"), "too short to sample", "TestSpin ran")
	cpu := r.metric("cpu")
	if r.Functions[0].Name != "Spin" && r.line("p.go", "x = x*").Self[cpu] == 0 {
		t.Errorf("no samples in Spin: %+v", r.Functions)
	}
	if caller := r.line("p_test.go", "Spin(1_000_000)"); caller.Total[cpu] < r.line("p.go", "x = x*").Total[cpu] {
		t.Errorf("the caller's total should include its callee: %+v", caller)
	}
	var sum int64
	for _, line := range r.Lines {
		sum += line.Self[cpu]
	}
	if m := r.Metrics[cpu]; sum+m.Unattributed != m.Total {
		t.Errorf("lines sum to %d of %+v", sum, m)
	}
}

func TestLineDirectivesMoveNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t, strings.Replace(hotLoop, "func Spin", "//line p.go:2\nfunc Spin", 1))
	for _, mode := range []profiling.Mode{profiling.ModeStatement, profiling.ModeCoverage} {
		p.run("ok", profiling.Request{Target: "p.go", Via: "TestSpin", Mode: mode}).wantHits("p.go", "x = x*", 1_000_000)
	}
	r := p.run("ok", profiling.Request{Target: "p.go", Via: "TestSpin", Mode: profiling.ModeTimeFlame})
	if r.line("p.go", "x = x*").Self[r.metric("cpu")] == 0 {
		t.Errorf("the samples went elsewhere: %+v", r.Lines[0])
	}
}

func TestCodeThatProbesBreakIsSampled(t *testing.T) {
	t.Parallel()
	p := newProject(t, strings.Replace(hotLoop, "var once", "var _linecost int\nvar once", 1))
	r := p.run("ok", profiling.Request{Target: "p.go", Function: "Spin"})
	mustContain(t, strings.Join(r.Warnings(), "\n"), "the probes do not build here", "_linecost")
	if r.line("p.go", "x = x*").Self[r.metric("cpu")] == 0 {
		t.Error("nothing was sampled")
	}
}

func TestNoneRecordsOnlyTheDuration(t *testing.T) {
	t.Parallel()
	r := statementsProject(t).run("ok", profiling.Request{Target: ".", Via: "TestBlocking", Mode: profiling.ModeNone})
	if ran := model.Unseal(r.Session).Duration; len(r.Lines) > 0 || len(r.Metrics) > 0 || int64(ran) < 2*leastNap {
		t.Errorf("%v, %+v", ran, r.Table)
	}
}
