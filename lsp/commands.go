package lsp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"linecost/internal/source"
	"linecost/profiling"
)

// The commands. docs/protocol.md describes each.
const (
	commandRun    = "linecost.run"
	commandRerun  = "linecost.rerun"
	commandMore   = "linecost.more"
	commandCancel = "linecost.cancel"
	commandStop   = "linecost.stop"
	commandClear  = "linecost.clear"
	commandSelect = "linecost.select"
	commandImport = "linecost.import"
	commandReport = "linecost.openReport"
)

// arguments is the one argument of every command. All of it is optional.
type arguments struct {
	URI      uri.URI   `json:"uri,omitempty"`
	Position *position `json:"position,omitempty"`
	Function string    `json:"function,omitempty"`
	Mode     string    `json:"mode,omitempty"`
	Via      string    `json:"via,omitempty"`
	Call     string    `json:"call,omitempty"`
	Args     []string  `json:"args,omitempty"`
	// Choose asks for the driver even if one is remembered or clearly best.
	Choose  bool   `json:"choose,omitempty"`
	RunID   string `json:"runId,omitempty"`
	Session string `json:"session,omitempty"`
	Metric  string `json:"metric,omitempty"`
	Path    string `json:"path,omitempty"`
}

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type commandHandler func(s *server, ctx context.Context, args arguments) (any, error)

func commands() map[string]commandHandler {
	return map[string]commandHandler{
		commandRun:    (*server).runCommand,
		commandRerun:  (*server).rerunCommand,
		commandMore:   (*server).moreCommand,
		commandCancel: endCommand(context.Canceled),
		commandStop:   endCommand(profiling.ErrStopped),
		commandClear:  (*server).clearCommand,
		commandSelect: (*server).selectCommand,
		commandImport: (*server).importCommand,
		commandReport: (*server).openReportCommand,
	}
}

func commandNames() []string { return slices.Sorted(maps.Keys(commands())) }

func newCommand(title, name string, args arguments) protocol.Command {
	encoded, _ := json.Marshal(args) // It holds only strings and numbers.
	return protocol.Command{Title: title, Command: name, Arguments: []protocol.LSPAny{encoded}}
}

func (s *server) executeCommand(ctx context.Context, params *protocol.ExecuteCommandParams) (any, error) {
	handle, known := commands()[params.Command]
	if !known {
		return nil, invalidParams("linecost has no command %q", params.Command)
	}
	var args arguments
	// Lua writes an empty table as [].
	if len(params.Arguments) > 0 && !bytes.Equal(params.Arguments[0], []byte("[]")) {
		if err := json.Unmarshal(params.Arguments[0], &args); err != nil {
			return nil, invalidParams("%s takes one object as its argument: %v", params.Command, err)
		}
	}
	return handle(s, ctx, args)
}

func (s *server) runCommand(_ context.Context, args arguments) (any, error) {
	path, isFile := pathOf(cmp.Or(args.URI, s.documents.mostRecent()))
	switch {
	case !isFile:
		return nil, invalidParams("there is no file to profile; open one that is saved on disk, and try again")
	case args.Call != "":
		return nil, invalidParams("a call can only be given for Starlark; name a test or benchmark as via")
	}
	request := profiling.Request{Target: path, Function: args.Function, Via: args.Via, Args: args.Args, ChooseAgain: args.Choose}
	var err error
	if request.Mode, err = profiling.ParseMode(cmp.Or(args.Mode, profiling.ModeStatement.String())); err != nil {
		return nil, invalidParams("%v", err)
	}
	if args.Position != nil {
		request.Line = args.Position.Line + 1
		if doc := s.documentAt(path); doc != nil && request.Function == "" {
			function := doc.functionAround(request.Line)
			request.Function, request.Line = function.Name, function.Line
		}
	}
	// To run a file, and no function in it, is to name its program. Coverage
	// comes from tests, and a command without arguments names nothing.
	namesProgram := args.URI != "" && request.Function == "" && source.FolderOf(path) != path && request.Mode != profiling.ModeCoverage
	return s.startRun(request, namesProgram)
}

// rerunCommand repeats a session, or else the last thing asked for, even if that
// was refused or cancelled before it gave a session.
func (s *server) rerunCommand(_ context.Context, args arguments) (any, error) {
	w, err := s.workspaceFor(args.URI)
	if err != nil {
		return nil, err
	}
	result, err := w.Result(cmp.Or(args.Session, "last"))
	if last := s.runs.unfinishedIn(w); args.Session == "" && last != nil && (err != nil || last.started.After(result.Created)) {
		return s.startRun(last.request, last.namesProgram)
	}
	if err != nil {
		return nil, err
	}
	request, err := w.Rerun(result)
	if err != nil {
		return nil, err
	}
	return s.startRun(request, false)
}

// moreCommand offers what does not fit in a function's row of lenses.
func (s *server) moreCommand(_ context.Context, args arguments) (any, error) {
	doc := s.documents.get(cmp.Or(args.URI, s.documents.mostRecent()))
	if doc == nil {
		return nil, errors.New("open a file first")
	}
	s.spawn(func() {
		if err := s.offerMore(doc, args); err != nil && s.life.Err() == nil {
			s.showMessage(protocol.MessageTypeError, err.Error())
		}
	})
	return nil, nil
}

func (s *server) offerMore(doc *document, args arguments) error {
	snap, err := s.snapshotOf(doc)
	if err != nil {
		return err
	}
	line := 0
	if args.Position != nil {
		line = args.Position.Line + 1
	}
	function, found := doc.parsed().Outline.Named(args.Function, line)
	if !found {
		function = doc.functionAround(line)
	}
	offers := snap.furtherOffers(function)
	titles := make([]string, len(offers))
	for i, o := range offers {
		titles[i] = o.title
	}
	if len(offers) == 0 {
		return errors.New("there is nothing to run in this file")
	}
	i, err := s.choose(s.life, "what to do with "+cmp.Or(function.Name, "this file")+"?", titles)
	if i >= 0 {
		_, err = commands()[offers[i].command](s, s.life, offers[i].args)
	}
	return err
}

// endCommand ends one run, or without a runId every run of the URI's workspace,
// or without either every run.
func endCommand(cause error) commandHandler {
	return func(s *server, _ context.Context, args arguments) (any, error) {
		matches := func(r *run) bool { return args.RunID == "" || r.id == args.RunID }
		if args.RunID == "" && args.URI != "" {
			w, err := s.workspaceFor(args.URI)
			if err != nil {
				return nil, err
			}
			matches = func(r *run) bool { return r.workspace == w }
		}
		s.runs.cancel(matches, cause)
		return nil, nil
	}
}

func (s *server) clearCommand(_ context.Context, args arguments) (any, error) {
	w, err := s.workspaceFor(args.URI)
	if err != nil {
		return nil, err
	}
	defer s.changed(true)
	return nil, w.Clear()
}

func (s *server) selectCommand(ctx context.Context, args arguments) (any, error) {
	jsonrpc2.Async(ctx)
	w, err := s.workspaceFor(args.URI)
	if err != nil {
		return nil, err
	}
	defer s.changed(true)
	return nil, w.Select(args.Session, args.Metric)
}

func (s *server) importCommand(ctx context.Context, args arguments) (any, error) {
	if args.Path == "" {
		return nil, invalidParams("name the file to import, as path")
	}
	jsonrpc2.Async(ctx)
	w, err := s.workspaceFor(args.URI)
	if err != nil {
		return nil, err
	}
	settings, _ := s.settingsAt(w, w.Root)
	session, err := w.Engine.Import(profiling.Import{Path: source.Resolve(w.Root, args.Path), Config: &settings})
	if err != nil {
		return nil, err
	}
	w.Add(session)
	s.changed(true)
	return plain{map[string]string{"session": session.ID()}}, nil
}
