package main

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"linecost/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scenario files")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"linecost": main})
}

// TestScripts runs each scenario in testdata/scripts. Their one extra command is
// `status N ARGS`, which runs linecost and checks its exit status.
func TestScripts(t *testing.T) {
	t.Parallel()
	caches := strings.Fields(testenv.Output(t, ".", "go", "env", "GOCACHE", "GOMODCACHE"))
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join(testenv.Root(), "testdata", "scripts"), UpdateScripts: *update, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("LINECOST_HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("GOCACHE", caches[0])
			env.Setenv("GOMODCACHE", caches[1])
			return os.CopyFS(filepath.Join(env.WorkDir, "wordfreq"), os.DirFS(filepath.Join(testenv.Root(), "testdata", "wordfreq")))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				if err := ts.Exec("linecost", args[1:]...); err == nil || err.Error() != "exit status "+args[0] {
					ts.Fatalf("got %v, want exit status %s", err, args[0])
				}
			},
		},
	})
}
