package profiling_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"linecost/internal/testenv"
	"linecost/profiling"
)

// program notes each start in the file named by its second argument.
const program = `-- main.go --
package main

import (
	"fmt"
	"log"
	"os"
	"time"
)

func work() (x uint64) {
	for i := uint64(0); i < 2_000_000; i++ {
		x += i / (x | 1)
	}
	return x
}

func end(how string) int {
	time.Sleep(20 * time.Millisecond)
	switch how {
	case "fatal":
		log.Fatal("giving up")
	case "panic":
		panic("boom")
	case "flood":
		for i := 0; i < 600_000; i++ {
			fmt.Println("all work and no play")
		}
		fmt.Println("the very end")
	case "serve":
		fmt.Println("ready")
		time.Sleep(time.Hour)
	}
	return 0
}

func main() {
	starts, _ := os.OpenFile(os.Args[2], os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	starts.WriteString("started\n")
	for started := time.Now(); time.Since(started) < 200*time.Millisecond; {
		work()
	}
	os.Exit(end(os.Args[1]))
}
`

func TestAProgramRunsOnceHoweverItEnds(t *testing.T) {
	t.Parallel()
	for how, status := range map[string]string{"exit": "ok", "fatal": "failed", "panic": "failed"} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			p, starts := newProject(t, goMod+program), filepath.Join(t.TempDir(), "starts")
			request := profiling.Request{Target: "main.go", Function: "main", Args: []string{how, starts}}
			r := p.run(status, request)
			if spent := r.line("main.go", "os.Exit(end").Self[r.metric("time")]; spent < leastNap {
				t.Errorf("the statement that was running at the end has %d ns", spent)
			}
			if how == "panic" {
				r.wantFinding("crash", "main.go", `panic("boom")`, "panic: boom")
			}
			request.Function = "work"
			if r = p.run(status, request); r.Via() != "main" {
				t.Errorf("via %s", r.Via())
			}
			request.Function, request.Mode = "", profiling.ModeTimeFlame
			r = p.run(status, request)
			if how != "panic" && r.line("main.go", "\t\twork()").Total[r.metric("cpu")] == 0 {
				t.Errorf("the samples were lost: %+v", r.Lines)
			}
			if how == "exit" && r.Metrics[r.metric("samples")].Total < 100 {
				mustContain(t, strings.Join(r.Warnings(), "\n"), "too few samples", "never repeats a program")
			}
			if strings.Contains(r.output, "cpu profile rate") {
				t.Errorf("the sampler's noise reached the user: %s", r.output)
			}
			if got := strings.Count(testenv.ReadFile(t, starts), "started"); got != 3 {
				t.Errorf("three runs started the program %d times", got)
			}
		})
	}
}

func TestAScriptRunsWithoutAModuleOrBesideOtherMains(t *testing.T) {
	t.Parallel()
	for name, archive := range map[string]string{
		"loose":   program + "-- other.go --\npackage main\n\nfunc main() {}\n",
		"ignored": goMod + strings.Replace(program, "package main", "//go:build ignore\n\npackage main", 1) + "-- p.go --\npackage p\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newProject(t, archive).run("ok", profiling.Request{Target: "main.go", Function: "end", Args: []string{"exit", os.DevNull}})
			r.wantHits("main.go", "return 0", 1)
		})
	}
}

type writerFunc func(text string)

func (f writerFunc) Write(data []byte) (int, error) {
	f(string(data))
	return len(data), nil
}

func TestEndingAServerKeepsItsProfile(t *testing.T) {
	t.Parallel()
	for status, cause := range map[string]error{"cancelled": context.Canceled, "ok": profiling.ErrStopped} {
		t.Run(status, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, goMod+program)
			defer testenv.Unchanged(t, p.root)()
			ctx, cancel := context.WithCancelCause(t.Context())
			session, err := p.engine.Run(ctx, profiling.Request{
				Target: p.path("main.go"), Args: []string{"serve", os.DevNull}, Output: writerFunc(func(string) { cancel(cause) }),
			})
			if err != nil || session.Status() != status {
				t.Fatalf("%v, %+v", err, session)
			}
			r := p.resultOf(session, "")
			r.wantHits("main.go", `Println("ready")`, 1)
			if r.line("main.go", "\t\twork()").Total[r.metric("cpu")] == 0 {
				t.Errorf("the samples were lost: %+v", r.Lines)
			}
		})
	}
}

func TestATimeoutFailsTheRun(t *testing.T) {
	t.Parallel()
	r := newProject(t, goMod+program).run("failed", profiling.Request{
		Target: "main.go", Args: []string{"serve", os.DevNull}, Config: configWith(func(c *profiling.Config) { c.Timeout = 2 * time.Second }),
	})
	mustContain(t, r.Failure(), "timed out after 2s", "timeout setting")
}

func TestOutputIsBoundedAndKeepsItsEnd(t *testing.T) {
	t.Parallel()
	r := newProject(t, goMod+program).run("ok", profiling.Request{Target: "main.go", Mode: profiling.ModeNone, Args: []string{"flood", os.DevNull}})
	if len(r.output) > 5<<20 || !strings.Contains(r.output, "linecost left out") || !strings.HasSuffix(r.output, "the very end\n") {
		t.Errorf("%d bytes, ending %q", len(r.output), r.output[len(r.output)-100:])
	}
}

func TestRunsNeverOverlap(t *testing.T) {
	t.Parallel()
	home, busy := t.TempDir(), filepath.Join(t.TempDir(), "busy")
	var group sync.WaitGroup
	for range 3 {
		root := testenv.Project(t, goMod+fmt.Sprintf(`-- main.go --
package main

import (
	"os"
	"time"
)

const busy = %q

func main() {
	if err := os.Mkdir(busy, 0o700); err != nil {
		panic("another run is going")
	}
	time.Sleep(500 * time.Millisecond)
	os.Remove(busy)
}
`, busy))
		group.Go(func() {
			engine, _ := profiling.New(profiling.Options{Root: root, Home: home})
			if session, err := engine.Run(t.Context(), profiling.Request{Target: root, Mode: profiling.ModeNone}); err != nil {
				t.Error(err)
			} else if session.Status() != "ok" {
				t.Error(session.Failure())
			}
		})
	}
	group.Wait()
}

func TestAStoreThatCannotBeWrittenStillGivesTheResult(t *testing.T) {
	t.Parallel()
	p := newProject(t, sumPkg)
	testenv.WriteFile(t, filepath.Join(p.home, "workspaces"), "a file where the folder should be")
	r := p.run("ok", profiling.Request{Target: "p.go", Function: "Sum"})
	r.wantHits("p.go", "sum += i", 7)
	mustContain(t, strings.Join(r.Warnings(), "\n"), "was not saved", "LINECOST_HOME")
}
