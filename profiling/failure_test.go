package profiling_test

import (
	"context"
	"strings"
	"testing"

	"linecost/profiling"
)

func TestBuildErrorsLandOnTheirLines(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ old, broken, message string }{
		"type error":     {"sum += i", "sum += missing", "undefined: missing"},
		"syntax error":   {"sum += i", "sum += )", "syntax error"},
		"missing import": {`import "time"`, `import time "example.com/p/absent"`, "example.com/p/absent"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, strings.Replace(sumPkg, c.old, c.broken, 1))
			for _, mode := range []profiling.Mode{profiling.ModeStatement, profiling.ModeCoverage} {
				r := p.run("failed", profiling.Request{Target: "p.go", Function: "Sum", Mode: mode})
				r.wantFinding("build-error", "p.go", c.broken, c.message)
				if len(r.Lines) > 0 {
					t.Errorf("a failed build has no costs: %+v", r.Lines)
				}
			}
		})
	}
}

func TestBuildErrorInAnUnsavedBufferHasItsOwnColumn(t *testing.T) {
	t.Parallel()
	p := newProject(t, sumPkg)
	r := p.run("failed", profiling.Request{Target: "p.go", Function: "Sum", Buffers: map[string]string{
		p.path("p.go"): strings.Replace(sumFile, "sum += i", "sum += missing", 1),
	}})
	r.wantFinding("build-error", "p.go", "sum += i", "undefined: missing")
	if got, want := r.Findings[0].Column, len("\t\tsum += ")+1; got != want {
		t.Errorf("column %d, want %d", got, want)
	}
}

const failingTests = goMod + "-- p.go --\n" + sumFile + `-- p_test.go --
package p

import (
	"os"
	"testing"
)

func TestWrong(t *testing.T) {
	t.Log("only a log")
	t.Run("a case", func(t *testing.T) {
		t.Errorf("got %d\nwant 0", Sum(7))
	})
}

func TestSilent(t *testing.T) { Sum(7); t.Fail() }

func TestNoNewline(t *testing.T) {
	print("checking...")
	t.Error(Sum(7))
	print("done")
}

func BenchmarkWrong(b *testing.B) {
	Sum(7)
	b.Fatal("no good")
}

func TestSkipped(t *testing.T) {
	if os.Getenv("DATABASE") == "" {
		print("checking...")
		t.Skip("needs DATABASE")
	}
	Sum(7)
}

func TestNever(t *testing.T) {
	if testing.Short() {
		Sum(7)
	}
}

func TestPanics(t *testing.T) {
	var counts map[int]int
	counts[Sum(7)]++
}
`

func TestAFailingTestKeepsWhatWasRecorded(t *testing.T) {
	t.Parallel()
	for via, c := range map[string]struct{ code, line, message string }{
		"TestWrong":      {"test-failure", "t.Errorf", "TestWrong/a_case failed: got 21\nwant 0"},
		"TestSilent":     {"test-failure", "func TestSilent", "TestSilent failed"},
		"TestNoNewline":  {"test-failure", "t.Error(Sum", "failed: 21"},
		"BenchmarkWrong": {"test-failure", "b.Fatal", "no good"},
		"TestPanics":     {"crash", "counts[Sum(7)]++", "assignment to entry in nil map"},
	} {
		t.Run(via, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, failingTests)
			for _, mode := range []profiling.Mode{profiling.ModeStatement, profiling.ModeCoverage} {
				r := p.run("failed", profiling.Request{Target: "p.go", Function: "Sum", Via: via, Mode: mode})
				r.wantFinding(c.code, "p_test.go", c.line, c.message)
				r.wantHits("p.go", "sum += i", 7)
				for _, finding := range r.Findings {
					if strings.Contains(finding.Message, "only a log") {
						t.Errorf("a log is not a failure: %+v", finding)
					}
				}
			}
		})
	}
}

func TestFailuresInAGroupOfTestsAndExcludingThem(t *testing.T) {
	t.Parallel()
	p := newProject(t, failingTests)
	r := p.run("failed", profiling.Request{Target: ".", Mode: profiling.ModeCoverage, Config: configWith(func(c *profiling.Config) {
		c.ExcludeTests = []string{"Panics", "Newline", "^TestSilent$"}
	})})
	r.wantFinding("test-failure", "p_test.go", "t.Errorf", "got 21")
	r.wantHits("p.go", "sum += i", 7)
}

func TestARunThatNeverEntersTheFunctionSaysSo(t *testing.T) {
	t.Parallel()
	p := newProject(t, failingTests)
	for via, message := range map[string]string{
		"TestSkipped":        "TestSkipped was skipped (needs DATABASE); give it what it needs",
		"TestNever":          "TestNever never called Sum; choose another driver",
		"TestNever/mistyped": "check its name",
	} {
		r := p.run("failed", profiling.Request{Target: "p.go", Function: "Sum", Via: via})
		r.wantFinding("not-reached", "p.go", "func Sum", message)
		if len(r.Lines) > 0 {
			t.Errorf("%s has costs: %+v", via, r.Lines)
		}
	}
}

func TestCoverageOfAFunctionThatNeverRanFails(t *testing.T) {
	t.Parallel()
	r := newProject(t, failingTests).run("failed", profiling.Request{Target: "p.go", Function: "Sum", Via: "TestNever", Mode: profiling.ModeCoverage})
	r.wantFinding("not-reached", "p.go", "func Sum", "never called Sum")
}

func TestABenchmarkWithoutNsPerOpHasRun(t *testing.T) {
	t.Parallel()
	p := newProject(t, sumPkg+`func BenchmarkSum(b *testing.B) { Sum(7); b.ReportMetric(0, "ns/op") }`)
	p.run("ok", profiling.Request{Target: "p.go", Function: "Sum", Args: []string{"-benchtime=1x"}}).wantHits("p.go", "sum += i", 7)
}

func TestStoppingATestThatHasFailedIsNoSuccess(t *testing.T) {
	t.Parallel()
	p := newProject(t, goMod+`-- p_test.go --
package p

import (
	"testing"
	"time"
)

func TestStuck(t *testing.T) {
	t.Error("wrong answer")
	time.Sleep(time.Hour)
}
`)
	ctx, cancel := context.WithCancelCause(t.Context())
	session, err := p.engine.Run(ctx, profiling.Request{Target: p.root, Function: "TestStuck", Output: writerFunc(func(text string) {
		if strings.Contains(text, "wrong answer") {
			cancel(profiling.ErrStopped)
		}
	})})
	if err != nil || session.Status() != "failed" {
		t.Fatalf("%v, %+v", err, session)
	}
	p.resultOf(session, "").wantFinding("test-failure", "p_test.go", "t.Error", "wrong answer")
}

func TestRefusalsNameTheCauseAndTheRemedy(t *testing.T) {
	t.Parallel()
	p := newProject(t, sumPkg+`-- lonely.go --
package p

func Lonely() {}
-- tagged.go --
//go:build slow

package p

func Tagged() {}
-- empty/empty.go --
package empty
-- notes.txt --
`)
	sum := func(change func(*profiling.Config)) profiling.Request {
		return profiling.Request{Target: "p.go", Function: "Sum", Config: configWith(change)}
	}
	p.refuses(profiling.Request{Target: "lonely.go", Function: "Lonely"}, "no test, benchmark or program reaches Lonely", "write a test")
	p.refuses(profiling.Request{Target: "tagged.go", Function: "Tagged"}, "build constraints", "-tags")
	p.refuses(profiling.Request{Target: "p.go", Function: "Smu"}, "no function Smu", "Sum")
	p.refuses(profiling.Request{Target: "p.go", Via: "TestSun"}, "did you mean TestSum")
	p.refuses(profiling.Request{Target: "p.go", Mode: profiling.ModeJIT}, "no jit mode", "statement, time-flame, coverage, none")
	p.refuses(profiling.Request{Target: "absent.go"}, "there is no file")
	p.refuses(profiling.Request{Target: "notes.txt"}, "name a Go file")
	p.refuses(profiling.Request{Target: "empty"}, "has no test, benchmark or main")
	p.refuses(profiling.Request{Target: "p.go", Name: "last"}, "choose another name")
	p.refuses(sum(func(c *profiling.Config) { c.Enabled = false }), "switched off", "enabled = true")
	p.refuses(sum(func(c *profiling.Config) { c.ExcludeTests = []string{"Sum"} }), "exclude_tests")
	p.refuses(sum(func(c *profiling.Config) { c.TestFlags = []string{"-coverprofile=c.out"} }), "-coverprofile")
	p.refuses(sum(func(c *profiling.Config) { c.EnvFile = p.path(".env") }), "env_file")
	p.refuses(profiling.Request{Target: "new/p.go", Buffers: map[string]string{p.path("new/p.go"): sumFile}}, "save the file first")
	if sessions, _ := p.engine.Sessions(); len(sessions) > 0 {
		t.Errorf("a refusal is not a session: %+v", sessions)
	}
}
