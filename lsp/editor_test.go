package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"

	"github.com/tidwall/gjson"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"linecost/internal/source"
	"linecost/internal/testenv"
)

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "linecost-home")
	if err != nil || os.Setenv("LINECOST_HOME", home) != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(home) }()
	m.Run()
}

type object = map[string]any

// capable is what a full-featured editor announces.
const capable = `{
	"workspace": {"configuration": true, "inlayHint": {"refreshSupport": true}, "codeLens": {"refreshSupport": true}},
	"window": {"workDoneProgress": true, "showDocument": {"support": true}},
	"textDocument": {"hover": {"contentFormat": ["markdown"]}}
}`

// editor is a client that talks to a real server through pipes.
type editor struct {
	t      testing.TB
	root   string
	conn   jsonrpc2.Conn
	stdin  io.WriteCloser
	served chan error
	// offered is the server's answer to initialize.
	offered gjson.Result

	texts    map[string]string
	versions map[string]int

	mu       sync.Mutex
	received map[string][]gjson.Result
	settings object
	// answer picks among the titles of a question; "" declines.
	answer func(titles []string) string
	// rude editors answer every request with an error.
	rude bool
}

type pipes struct {
	io.Reader
	io.WriteCloser
}

// connect starts a server without initializing it.
func connect(t testing.TB, root string, s *server) *editor {
	t.Helper()
	serverIn, editorOut := io.Pipe()
	editorIn, serverOut := io.Pipe()
	e := &editor{
		t: t, root: root, stdin: editorOut, served: make(chan error, 1),
		texts: map[string]string{}, versions: map[string]int{}, received: map[string][]gjson.Result{},
	}
	go func() {
		e.served <- s.serve(context.Background(), serverIn, serverOut)
		close(e.served)
		_ = serverOut.Close()
	}()
	e.conn = jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(pipes{editorIn, editorOut}))
	e.conn.Go(context.Background(), e.handle)
	t.Cleanup(func() {
		_ = editorOut.Close()
		<-e.served
	})
	return e
}

func startEditor(t testing.TB, root, capabilities string) *editor {
	t.Helper()
	e := connect(t, root, newServer(Options{}))
	e.initialize(capabilities)
	return e
}

func (e *editor) initialize(capabilities string) {
	e.offered = e.request("initialize", object{"rootUri": uri.File(e.root), "capabilities": json.RawMessage(capabilities)})
	e.notify("initialized", object{})
}

func (e *editor) handle(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	method, params := strings.Clone(request.Method()), gjson.Parse(string(request.Params()))
	e.mu.Lock()
	e.received[method] = append(e.received[method], params)
	settings, answer, rude := e.settings, e.answer, e.rude
	e.mu.Unlock()
	if !request.IsCall() {
		return nil, nil
	}
	jsonrpc2.Async(ctx)
	switch {
	case rude:
		return nil, jsonrpc2.ErrMethodNotFound
	case method == "workspace/configuration":
		answers := make([]any, len(params.Get("items").Array()))
		for i := range answers {
			answers[i] = settings
		}
		return answers, nil
	case method == "window/showDocument":
		return object{"success": true}, nil
	case method == "window/showMessageRequest" && answer != nil:
		if title := answer(texts(params.Get("actions.#.title"))); title != "" {
			return object{"title": title}, nil
		}
	}
	return nil, nil
}

func texts(list gjson.Result) []string {
	var items []string
	for _, item := range list.Array() {
		items = append(items, item.String())
	}
	return items
}

func (e *editor) set(change func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	change()
}

func (e *editor) try(method string, params any) (gjson.Result, error) {
	var result jsonrpc2.RawMessage
	_, err := e.conn.Call(context.Background(), method, params, &result)
	return gjson.ParseBytes(result), err
}

func (e *editor) request(method string, params any) gjson.Result {
	e.t.Helper()
	result, err := e.try(method, params)
	if err != nil {
		e.t.Fatalf("%s: %v", method, err)
	}
	return result
}

func (e *editor) notify(method string, params any) {
	e.t.Helper()
	if err := e.conn.Notify(context.Background(), method, params); err != nil {
		e.t.Fatalf("%s: %v", method, err)
	}
}

func (e *editor) messages(method string) []gjson.Result {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.received[method]
}

// await returns the first message of a method whose JSON has all the fragments.
func (e *editor) await(method string, fragments ...string) (found gjson.Result) {
	e.t.Helper()
	testenv.Eventually(e.t, fmt.Sprint(method, fragments), func() bool {
		for _, found = range e.messages(method) {
			if containsAll(found.Raw, fragments...) {
				return true
			}
		}
		return false
	})
	return found
}

func containsAll(text string, fragments ...string) bool {
	for _, fragment := range fragments {
		if !strings.Contains(text, fragment) {
			return false
		}
	}
	return true
}

func (e *editor) uri(name string) uri.URI { return uri.File(filepath.Join(e.root, name)) }

func (e *editor) document(name string) object { return object{"uri": e.uri(name)} }

func (e *editor) open(name string) {
	e.texts[name], e.versions[name] = testenv.ReadFile(e.t, filepath.Join(e.root, name)), 1
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.uri(name), "languageId": "go", "version": 1, "text": e.texts[name]}})
}

func (e *editor) positionAt(name string, offset int) object {
	before := e.texts[name][:offset]
	text := before[strings.LastIndex(before, "\n")+1:]
	character := len(utf16.Encode([]rune(text)))
	if e.offered.Get("capabilities.positionEncoding").Str == "utf-8" {
		character = len(text)
	}
	return object{"line": strings.Count(before, "\n"), "character": character}
}

func (e *editor) positionOf(name, fragment string) object {
	e.t.Helper()
	testenv.LineOf(e.t, e.texts[name], fragment)
	return e.positionAt(name, strings.Index(e.texts[name], fragment))
}

// replace makes one incremental edit.
func (e *editor) replace(name, old, replacement string) {
	e.t.Helper()
	start := e.positionOf(name, old)
	end := e.positionAt(name, strings.Index(e.texts[name], old)+len(old))
	e.change(name, strings.Replace(e.texts[name], old, replacement, 1), object{"range": object{"start": start, "end": end}, "text": replacement})
}

// reload replaces the whole text, as a branch switch does.
func (e *editor) reload(name, text string) { e.change(name, text, object{"text": text}) }

func (e *editor) change(name, text string, change object) {
	e.texts[name] = text
	e.versions[name]++
	e.notify("textDocument/didChange", object{
		"textDocument": object{"uri": e.uri(name), "version": e.versions[name]}, "contentChanges": []object{change},
	})
}

// code returns the trimmed text of a 0-based line.
func (e *editor) code(name string, line gjson.Result) string {
	return strings.TrimSpace(source.NewText(e.texts[name]).Line(int(line.Int()) + 1))
}

// hints returns each hint's label by the code that it is beside.
func (e *editor) hints(name string) map[string]string {
	e.t.Helper()
	hints := map[string]string{}
	whole := object{"start": object{"line": 0, "character": 0}, "end": e.positionAt(name, len(e.texts[name]))}
	for _, hint := range e.request("textDocument/inlayHint", object{"textDocument": e.document(name), "range": whole}).Array() {
		hints[e.code(name, hint.Get("position.line"))] = hint.Get("label").Str
	}
	return hints
}

// lenses returns the commands above the line that contains a fragment.
func (e *editor) lenses(name, fragment string) []gjson.Result {
	e.t.Helper()
	var commands []gjson.Result
	for _, lens := range e.request("textDocument/codeLens", object{"textDocument": e.document(name)}).Array() {
		if strings.Contains(e.code(name, lens.Get("range.start.line")), fragment) {
			commands = append(commands, lens.Get("command"))
		}
	}
	return commands
}

func (e *editor) row(name, fragment string) string {
	e.t.Helper()
	var titles []string
	for _, command := range e.lenses(name, fragment) {
		titles = append(titles, command.Get("title").Str)
	}
	return strings.Join(titles, " | ")
}

func (e *editor) click(name, fragment, title string) gjson.Result {
	e.t.Helper()
	for _, command := range e.lenses(name, fragment) {
		if strings.Contains(command.Get("title").Str, title) {
			return e.execute(command.Get("command").Str, json.RawMessage(command.Get("arguments.0").Raw))
		}
	}
	e.t.Fatalf("no %q in %q", title, e.row(name, fragment))
	return gjson.Result{}
}

func (e *editor) execute(command string, arguments ...any) gjson.Result {
	e.t.Helper()
	return e.request("workspace/executeCommand", object{"command": command, "arguments": arguments})
}

// finish waits for a run, which must end with the given status.
func (e *editor) finish(started gjson.Result, status string) gjson.Result {
	e.t.Helper()
	id, _ := json.Marshal(started.Get("runId").Str)
	finished := e.await("linecost/didFinishRun", string(id))
	if finished.Get("status").Str != status {
		e.t.Fatalf("want %s: %s", status, finished.Raw)
	}
	return finished
}

// awaitDiagnostics waits until a file's diagnostics are, as "code: source line", exactly these.
func (e *editor) awaitDiagnostics(name string, want ...string) {
	e.t.Helper()
	testenv.Eventually(e.t, fmt.Sprint("diagnostics ", want), func() bool {
		var got []string
		for _, published := range e.messages("textDocument/publishDiagnostics") {
			if published.Get("uri").Str == string(e.uri(name)) {
				got = nil
				for _, d := range published.Get("diagnostics").Array() {
					got = append(got, d.Get("code").Str+": "+e.code(name, d.Get("range.start.line")))
				}
			}
		}
		return fmt.Sprint(got) == fmt.Sprint(want)
	})
}

func (e *editor) configure(settings object) {
	e.set(func() { e.settings = settings })
	e.notify("workspace/didChangeConfiguration", object{"settings": nil})
}

func (e *editor) wantMatch(text, pattern string) {
	e.t.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		e.t.Errorf("%q does not match %s", text, pattern)
	}
}
