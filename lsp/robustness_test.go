package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"

	"linecost/internal/testenv"
)

func wantCode(t *testing.T, err error, code jsonrpc2.Code) {
	t.Helper()
	if coded, ok := errors.AsType[*jsonrpc2.Error](err); !ok || coded.Code != code {
		t.Errorf("got %v, want code %d", err, code)
	}
}

func TestFaultsFailOneMessage(t *testing.T) {
	t.Parallel()
	s := newServer(Options{})
	s.methods["test/panic"] = func(context.Context, []byte) (any, error) { panic("boom") }
	e := connect(t, testenv.Project(t, project), s)
	_, err := e.try("textDocument/codeLens", object{})
	wantCode(t, err, jsonrpc2.ServerNotInitialized)
	e.initialize(`{"textDocument": {"hover": 7}}`)
	e.open("p.go")

	for _, c := range []struct {
		method string
		params any
		code   jsonrpc2.Code
	}{
		{"no/such", nil, jsonrpc2.MethodNotFound},
		{"test/panic", nil, jsonrpc2.InternalError},
		{"textDocument/hover", object{"position": "here"}, jsonrpc2.InvalidParams},
		{"linecost/annotations", nil, jsonrpc2.InvalidParams},
		{"linecost/report", nil, requestFailed},
		{"initialize", object{}, jsonrpc2.InvalidRequest},
		{"workspace/executeCommand", object{"command": "linecost.nothing"}, jsonrpc2.InvalidParams},
		{"workspace/executeCommand", object{"command": "linecost.run", "arguments": []any{7}}, jsonrpc2.InvalidParams},
		{"workspace/executeCommand", object{"command": "linecost.run", "arguments": []any{object{"mode": "fast"}}}, jsonrpc2.InvalidParams},
	} {
		_, err := e.try(c.method, c.params)
		wantCode(t, err, c.code)
		e.notify(c.method, c.params)
	}
	e.notify("textDocument/didChange", object{"textDocument": 7})
	e.notify("textDocument/didChange", object{"textDocument": e.document("closed.go"), "contentChanges": []object{{"text": ""}}})
	e.notify("$/cancelRequest", object{"id": []int{}})
	e.notify("$/cancelRequest", nil)
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": "untitled:Untitled-1", "text": "package p"}})
	e.wantMatch(e.row("p.go", "func Work"), "Profile this function")

	e.request("shutdown", nil)
	_, err = e.try("textDocument/codeLens", object{})
	wantCode(t, err, jsonrpc2.InvalidRequest)
	e.notify("exit", nil)
	if err := <-e.served; err != nil {
		t.Error(err)
	}
}

func frames(messages ...string) io.Reader {
	var all strings.Builder
	for _, message := range messages {
		fmt.Fprintf(&all, "Content-Length: %d\r\n\r\n%s", len(message), message)
	}
	return strings.NewReader(all.String())
}

func TestBadFrames(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	err := Serve(t.Context(), frames(`{"cut`, ``, `{"jsonrpc":"2.0","id":1,"method":"initialize"}`), &out, Options{})
	if err != nil || strings.Count(out.String(), "-32700") != 2 || !strings.Contains(out.String(), "capabilities") {
		t.Errorf("%v: %s", err, &out)
	}
	if err := Serve(t.Context(), frames(`{"jsonrpc":"2.0","method":"exit"}`), io.Discard, Options{}); !errors.Is(err, ErrExitWithoutShutdown) {
		t.Error(err)
	}
	if err := Serve(t.Context(), strings.NewReader("Hello: there\r\n\r\n"), io.Discard, Options{}); err == nil {
		t.Error("a frame without a length was accepted")
	}
}

func TestEveryCommandTakesNoArguments(t *testing.T) {
	t.Parallel()
	e := profiled(t, project, capable)
	for _, command := range texts(e.offered.Get("capabilities.executeCommandProvider.commands")) {
		result, err := e.try("workspace/executeCommand", object{"command": command})
		if (err != nil) != (command == commandImport) {
			t.Errorf("%s: %v", command, err)
		}
		if result.Get("runId").Exists() {
			e.finish(result, "ok")
		}
	}
}

func TestAClientThatCanDoLittle(t *testing.T) {
	t.Parallel()
	e := profiled(t, project, `{}`)
	e.await("textDocument/publishDiagnostics", "×20", "×1")
	hover := e.request("textDocument/hover", object{"textDocument": e.document("p.go"), "position": e.positionOf("p.go", loopNap)})
	e.wantMatch(hover.Get("contents.kind").Str+" "+hover.Get("contents.value").Str, "^plaintext linecost")
	for _, method := range []string{"$/progress", "workspace/inlayHint/refresh", "workspace/codeLens/refresh", "workspace/configuration"} {
		if len(e.messages(method)) > 0 {
			t.Errorf("%s was sent to a client without it", method)
		}
	}
}

func TestAClientThatRefusesEverything(t *testing.T) {
	t.Parallel()
	e := connect(t, testenv.Project(t, project), newServer(Options{}))
	e.set(func() { e.rude = true })
	e.initialize(capable)
	e.open("p.go")
	e.finish(e.click("p.go", "func Other", "Profile this function"), "ok")
	e.wantMatch(e.hints("p.go")[`nap("other")`], "×1$")
}

const service = `-- go.mod --
module example.com/service

go 1.23
-- main.go --
package main

import (
	"fmt"
	"os"
	"time"
)

func main() {
	executable, _ := os.Executable()
	fmt.Printf("running as %d from %s.\n", os.Getpid(), executable)
	time.Sleep(time.Hour)
}
`

func TestEveryWayToEndARunLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		end    func(e *editor, runID string)
		status string
	}{
		"cancel lens":     {func(e *editor, _ string) { e.click("main.go", "func main", "cancel") }, "cancelled"},
		"stop lens":       {func(e *editor, _ string) { e.click("main.go", "func main", "Stop and show") }, "ok"},
		"progress cancel": {func(e *editor, id string) { e.notify("window/workDoneProgress/cancel", object{"token": id}) }, "cancelled"},
		"shutdown":        {func(e *editor, _ string) { e.request("shutdown", nil) }, ""},
		"end of stdin":    {func(e *editor, _ string) { _ = e.stdin.Close(); <-e.served }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := startEditor(t, testenv.Project(t, service), capable)
			defer testenv.Unchanged(t, e.root)()
			e.open("main.go")
			started := e.click("main.go", "func main", "Profile this function")
			var pid int
			var executable string
			if _, err := fmt.Sscanf(e.await("linecost/runOutput", "running").Get("text").Str, "running as %d from %s", &pid, &executable); err != nil {
				t.Fatal(err)
			}
			if again := e.execute("linecost.run", object{"uri": e.uri("main.go"), "function": "main"}); again.Raw != started.Raw {
				t.Errorf("a second click started %s beside %s", again.Raw, started.Raw)
			}
			c.end(e, started.Get("runId").Str)
			if c.status != "" {
				e.finish(started, c.status)
				e.configure(object{"hint_threshold": 0})
				testenv.Eventually(t, "what was recorded", func() bool { return e.hints("main.go")["executable, _ := os.Executable()"] != "" })
			}
			if _, err := os.Stat(filepath.Dir(executable)); err == nil {
				t.Errorf("%s is still there", filepath.Dir(executable))
			}
			testenv.Gone(t, pid)
		})
	}
}

func TestNamesStayText(t *testing.T) {
	t.Parallel()
	card := &hoverCard{markdown: true}
	got := card.text("![a](http://x) <b> `c` _d_ $(e) www.f &lt;\x1b\n# g")
	if want := "!\\[a\\](http:/\\/x) \\<b\\> \\`c\\` \\_d\\_ \\$(e) www\\.f \\&lt;\ufffd # g"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if got := messageText("[a](command:b)"); strings.Contains(got, "](") {
		t.Error(got)
	}
}
