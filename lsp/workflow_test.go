package lsp

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/uri"

	"linecost/internal/testenv"
	"linecost/profiling"
)

// In Work only the naps matter, so each has a hint on any machine with a
// threshold of 0, and the run needs no refining.
const project = `-- go.mod --
module example.com/p

go 1.23
-- p.go --
package p

import "time"

func nap(label string) { time.Sleep(20 * time.Millisecond) }

func Work(n int) int {
	nap("é😀 first")
	for range n {
		nap("loop")
	}
	if n < 0 {
		// Never.
		return 0
	}
	return n
}

func Other() {
	nap("other")
	nap("again")
}
-- p_test.go --
package p

import "testing"

func TestWork(t *testing.T) { Work(20) }

func TestBusy(t *testing.T) {
	for i, x := 0, 0; i < 100_000_000; i++ {
		x += i
	}
}

func TestA(t *testing.T) { Other() }

func TestB(t *testing.T) { Other(); Other() }
-- sub/sub.go --
package sub

func Sub() int {
	x := 1
	return x
}
-- sub/sub_test.go --
package sub

import "testing"

func TestSub(t *testing.T) { Sub() }
`

const (
	firstNap = `nap("é😀 first")`
	loopNap  = `nap("loop")`
)

// profiled returns an editor in which Work has been profiled by its lens.
func profiled(t *testing.T, archive, capabilities string) *editor {
	t.Helper()
	e := startEditor(t, testenv.Project(t, archive), capabilities)
	e.open("p.go")
	defer testenv.Unchanged(t, e.root)()
	e.finish(e.click("p.go", "func Work", "Profile this function"), "ok")
	return e
}

func TestClickingTheLens(t *testing.T) {
	t.Parallel()
	e := profiled(t, project, capable)
	hints := e.hints("p.go")
	e.wantMatch(hints[loopNap], `^[\d.]+ m?s \d+% ×20$`)
	e.wantMatch(hints[firstNap], `^[\d.]+ m?s \d+% ×1$`)
	e.wantMatch(e.row("p.go", "func Work"),
		`^Profile this function \| [\d.]+ m?s · 1 call · via TestWork · rerun \| flame graph \| another driver… \| more…$`)
	e.wantMatch(e.row("p.go", "func Other"), `^Profile this function \| more…$`)
	e.wantMatch(e.row("p.go", "func nap"), `^$`)

	hover := e.request("textDocument/hover", object{"textDocument": e.document("p.go"), "position": e.positionOf("p.go", loopNap)})
	e.wantMatch(hover.Get("contents.value").Str, `(?s)via TestWork.*- time: .* of Work, .* a hit \(measured\)\n- hits: 20 \(measured\)`)
	e.await("textDocument/publishDiagnostics", "hot-line", "of Work's time")
	e.await("workspace/inlayHint/refresh")
	e.await("workspace/codeLens/refresh")
	e.await("linecost/runOutput", "PASS: TestWork")
	e.await("$/progress", "begin", "Profiling Work", `"cancellable":true`)
	e.await("$/progress", "end", "via TestWork")

	at := e.positionOf("p.go", loopNap)
	actions := texts(e.request("textDocument/codeAction", object{
		"textDocument": e.document("p.go"), "range": object{"start": at, "end": at}, "context": object{"diagnostics": []any{}},
	}).Get("#.title"))
	for _, lens := range e.lenses("p.go", "func Work") {
		if title := lens.Get("title").Str; title != "more…" && !slices.Contains(actions, title) {
			t.Errorf("the lens %q is not among the actions %q", title, actions)
		}
	}

	e.replace("p.go", "range n {", "range n / 10 {")
	e.finish(e.click("p.go", "func Work", "rerun"), "ok")
	e.wantMatch(e.hints("p.go")[loopNap], `×2$`)
	e.finish(e.execute("linecost.rerun"), "ok")
	if sessions := e.request("linecost/sessions", nil); len(sessions.Get("sessions").Array()) != 3 || sessions.Get("shown.metric").Str != "time" {
		t.Error(sessions.Raw)
	}
	e.wantMatch(e.request("linecost/report", object{"limit": 1}).Get("functions.#.name").Raw, `^\["Work"\]$`)

	e.click("p.go", "func Work", "flame graph")
	e.wantMatch(testenv.ReadFile(t, uri.URI(e.await("window/showDocument").Get("uri").Str).FsPath()), `(?i)^<!doctype html>`)
}

func TestResultsFollowEdits(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ archive, capabilities, newline string }{
		"UTF-16":      {project, capable, "\n"},
		"UTF-8, CRLF": {project, `{"general": {"positionEncodings": ["utf-16", "utf-8"]}}`, "\r\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := profiled(t, strings.ReplaceAll(c.archive, "\n", c.newline), c.capabilities)
			original, before := e.texts["p.go"], e.hints("p.go")
			same := func(when string) {
				t.Helper()
				if now := e.hints("p.go"); !maps.Equal(now, before) || len(now) < 2 {
					t.Errorf("%s: %v, want %v", when, now, before)
				}
			}
			at := e.positionOf("p.go", firstNap)
			hint := e.request("textDocument/inlayHint", object{"textDocument": e.document("p.go"), "range": object{"start": at, "end": at}})
			if end := e.positionAt("p.go", strings.Index(original, firstNap)+len(firstNap)); hint.Get("0.position.character").Int() != int64(end["character"].(int)) {
				t.Errorf("the hint should end the line, at %v: %s", end, hint.Raw)
			}

			e.replace("p.go", "func Work", "// 😀"+c.newline+c.newline+"func Work")
			same("after a comment above")
			located := e.request("linecost/locate", object{"file": "p.go", "line": testenv.LineOf(t, original, loopNap)})
			if e.code("p.go", located.Get("line")) != loopNap || !located.Get("exact").Bool() {
				t.Error(located.Raw)
			}
			e.replace("p.go", "\tfor range", "\tif n > 1 {"+c.newline+"\tfor range")
			same("with a brace open")
			e.wantMatch(e.row("p.go", "func Other"), "Profile this function")
			e.wantMatch(e.row("p.go", "func Work"), "edited since")

			e.replace("p.go", "\tif n > 1 {"+c.newline, "")
			e.replace("p.go", "first", "third")
			if hints := e.hints("p.go"); !strings.HasSuffix(hints[`nap("é😀 third")`], "(outdated)") || hints[loopNap] != before[loopNap] {
				t.Errorf("only the edited line should be outdated: %v", hints)
			}
			annotations := e.request("linecost/annotations", object{"textDocument": e.document("p.go")})
			if annotations.Get("version").Int() != 5 || e.code("p.go", annotations.Get("lines.#(outdated==true).line")) != `nap("é😀 third")` {
				t.Error(annotations.Raw)
			}

			e.reload("p.go", "package p\n\nfunc Elsewhere() {\n\tsetUp()\n\t"+loopNap+"\n}\n")
			if hints := e.hints("p.go"); len(hints) > 0 {
				t.Errorf("on another branch: %v", hints)
			}
			e.reload("p.go", original)
			same("back on the first branch")
		})
	}
}

func TestRunsDoNotWipeEachOther(t *testing.T) {
	t.Parallel()
	e := profiled(t, project, capable)
	e.open("sub/sub.go")
	first := e.request("linecost/sessions", nil).Get("shown.session").Str
	e.set(func() { e.answer = func([]string) string { return "Show coverage" } })
	e.click("p.go", "func Work", "more…")
	e.await("linecost/didFinishRun", "covered")
	e.finish(e.execute("linecost.run", object{"uri": e.uri("p.go"), "position": e.positionOf("p.go", `"again"`), "via": "TestA"}), "ok")
	e.finish(e.execute("linecost.run", object{"uri": e.uri("sub/sub.go"), "mode": "coverage"}), "ok")
	if listing := e.request("linecost/sessions", nil); listing.Get("shown.metric").Str != "hits" || listing.Get("costs.metric").Str != "time" {
		t.Errorf("coverage is in front, and the timings are on the lines: %s %s", listing.Get("shown"), listing.Get("costs"))
	}

	// Samples of the whole package see nothing of functions that only sleep.
	e.finish(e.execute("linecost.run", object{"uri": e.uri("p.go"), "mode": "time-flame", "via": "TestBusy"}), "ok")

	check := func(e *editor) {
		t.Helper()
		hints := e.hints("p.go")
		e.wantMatch(hints[loopNap], "×20$")
		e.wantMatch(hints[`nap("other")`], "×1$")
		e.wantMatch(hints["return 0"], "^not covered$")
		e.wantMatch(hints["// Never."], "^$")
		e.wantMatch(e.row("p.go", "package p"), `Package: \d+% covered`)
		missed := e.request("linecost/annotations", object{"textDocument": e.document("p.go")}).Get(`lines.#(coverage=="missed").line`)
		e.wantMatch(e.code("p.go", missed), "^return 0$")
	}
	check(e)
	restarted := startEditor(t, e.root, capable)
	restarted.open("p.go")
	check(restarted)

	e.execute("linecost.select", object{"session": first, "metric": "HITS"})
	if hints := e.hints("p.go"); hints[loopNap] != "×20" || hints[`nap("other")`] != "" || hints["return 0"] != "not covered" {
		t.Errorf("with the first session's hits selected: %v", hints)
	}
	if _, err := e.try("workspace/executeCommand", object{"command": "linecost.select", "arguments": []object{{"metric": "Ir"}}}); err == nil {
		t.Error("a metric that nothing has was accepted")
	}
	e.execute("linecost.select")
	check(e)

	e.execute("linecost.clear")
	e.awaitDiagnostics("p.go")
	testenv.Eventually(t, "both editors to be cleared", func() bool { return len(e.hints("p.go"))+len(restarted.hints("p.go")) == 0 })
}

func TestTheEditorAsksOnceWhichDriver(t *testing.T) {
	t.Parallel()
	e := startEditor(t, testenv.Project(t, project), capable)
	e.open("p.go")
	e.finish(e.click("p.go", "func Other", "Profile this function"), "cancelled")

	e.set(func() { e.answer = func(titles []string) string { return titles[1] } })
	for range 2 {
		e.finish(e.click("p.go", "func Other", "Profile this function"), "ok")
		e.wantMatch(e.row("p.go", "func Other"), "2 calls · via TestB")
	}
	if questions := e.messages("window/showMessageRequest"); len(questions) != 2 {
		t.Errorf("one declined and one answered question were expected: %v", questions)
	}
	e.set(func() { e.answer = func(titles []string) string { return titles[0] } })
	e.finish(e.click("p.go", "func Other", "another driver"), "ok")
	e.wantMatch(e.row("p.go", "func Other"), "1 call · via TestA")
}

func TestManyDriversComeInPagesOrInOneList(t *testing.T) {
	t.Parallel()
	many := strings.Replace(project, "func TestA(", "func TestC(*testing.T) { Other() }\nfunc TestD(*testing.T) { Other() }\n"+
		"func TestE(*testing.T) { Other() }\nfunc TestF(*testing.T) { Other() }\nfunc TestA(", 1)
	for capabilities, questions := range map[string]int{capable: 2, `{"experimental": {"linecost": {"lists": true}}}`: 1} {
		e := startEditor(t, testenv.Project(t, strings.Replace(many, "func Other", "// Other is documented.\nfunc Other", 1)), capabilities)
		e.open("p.go")
		e.set(func() { e.answer = func(titles []string) string { return titles[len(titles)-1] } })
		e.finish(e.execute("linecost.run", object{"uri": e.uri("p.go"), "position": e.positionOf("p.go", "documented")}), "ok")
		e.wantMatch(e.row("p.go", "func Other"), "via TestB")
		if asked := e.messages("window/showMessageRequest"); len(asked) != questions {
			t.Errorf("%d questions, want %d: %v", len(asked), questions, asked)
		}
	}
}

func TestFailuresBecomeDiagnosticsUntilTheyAreMended(t *testing.T) {
	t.Parallel()
	e := startEditor(t, testenv.Project(t, strings.Replace(project, "{ Work(20) }", `{ Work(0); t.Error("[wrong](command:x)") }`, 1)), capable)
	e.open("p.go")
	e.replace("p.go", "return n", "return m")
	e.finish(e.click("p.go", "func Work", "Profile this function"), "failed")
	e.awaitDiagnostics("p.go", "build-error: return m")
	e.await("window/showMessage", "undefined: m")
	e.wantMatch(e.row("p.go", "func Work"), "failed · via TestWork")

	e.replace("p.go", "return m", "return n")
	e.awaitDiagnostics("p.go")
	e.finish(e.execute("linecost.rerun"), "failed")
	e.await("textDocument/publishDiagnostics", "p_test.go", "TestWork failed: [wrong]")
	e.wantMatch(e.hints("p.go")[firstNap], "×1$")

	e.open("p_test.go")
	e.replace("p_test.go", "func TestWork", "\nfunc TestWork")
	e.awaitDiagnostics("p_test.go", `test-failure: func TestWork(t *testing.T) { Work(0); t.Error("[wrong](command:x)") }`)
	e.finish(e.execute("linecost.run", object{"uri": e.uri("p.go"), "function": "Other", "via": "TestA"}), "ok")
	e.awaitDiagnostics("p_test.go")
}

func TestAnUneditedBufferNeverOverridesTheDisk(t *testing.T) {
	t.Parallel()
	e := startEditor(t, testenv.Project(t, project), capable)
	e.open("p.go")
	e.open("p_test.go")
	e.wantMatch(e.row("p_test.go", "func TestWork"), "Profile this function")
	if err := os.Rename(filepath.Join(e.root, "p_test.go"), filepath.Join(e.root, "q_test.go")); err != nil {
		t.Fatal(err)
	}
	e.finish(e.click("p.go", "func Work", "Profile this function"), "ok")
}

func TestSettingsChangeLive(t *testing.T) {
	t.Parallel()
	e := profiled(t, project, capable)
	e.open("p_test.go")
	until := func(what string, done func() bool) { testenv.Eventually(t, what, done) }

	e.configure(object{"hint_threshold": 0, "lenses": "drivers"})
	until("every hint", func() bool { return e.hints("p.go")["return n"] != "" })
	e.wantMatch(e.row("p.go", "func Other"), "^$")
	e.wantMatch(e.row("p.go", "func Work")+e.row("p_test.go", "func TestA"), "(Profile this function.*){2}")

	e.configure(object{"hint_threshold": 100, "lenses": "off"})
	until("no hint", func() bool { return len(e.hints("p.go")) == 0 })
	e.wantMatch(e.row("p.go", "func Work"), "^$")

	e.configure(object{"hint_diagnostics": "on", "lense": "off"})
	e.await("textDocument/publishDiagnostics", `"code":"cost"`, "×1")
	e.await("window/showMessage", "the nearest known key")
	e.configure(object{})

	settings := filepath.Join(e.root, "linecost.toml")
	e.texts["linecost.toml"] = "enabled = false\ntimout = '1s'\n"
	testenv.WriteFile(t, settings, e.texts["linecost.toml"])
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": uri.File(settings), "type": 1}}})
	e.awaitDiagnostics("linecost.toml", "setting: timout = '1s'")
	if hints, row := e.hints("p.go"), e.row("p.go", "func Work"); len(hints) > 0 || row != "" {
		t.Errorf("switched off, but there are %v and %q", hints, row)
	}
	testenv.WriteFile(t, settings, "enabled = false\n")
	e.wantMatch(e.finish(e.execute("linecost.rerun"), "failed").Get("message").Str, "switched off")
}

func TestATerminalRunAppearsInItsOwnFolder(t *testing.T) {
	t.Parallel()
	e := startEditor(t, testenv.Project(t, project), capable)
	other := testenv.Project(t, project)
	name, _ := filepath.Rel(e.root, filepath.Join(other, "p.go"))
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": []object{{"uri": uri.File(other), "name": "other"}}, "removed": []any{}}})
	e.open("p.go")
	e.open(name)
	if hints := e.hints(name); len(hints) > 0 || len(e.messages("linecost/runOutput")) > 0 {
		t.Fatalf("something ran unasked: %v", hints)
	}
	engine, _ := profiling.New(profiling.Options{Root: other})
	if _, err := engine.Run(t.Context(), profiling.Request{Target: other, Function: "Work"}); err != nil {
		t.Fatal(err)
	}
	testenv.Eventually(t, "the hints", func() bool { return e.hints(name)[loopNap] != "" })
	if hints := e.hints("p.go"); len(hints) > 0 {
		t.Errorf("the first folder has the second's hints: %v", hints)
	}
}
