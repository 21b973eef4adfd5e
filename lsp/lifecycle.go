package lsp

import (
	"context"
	"slices"

	"github.com/tidwall/gjson"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"linecost/internal/source"
)

type phase int

const (
	starting phase = iota
	serving
	shutDown
)

func (p phase) admits(method string) error {
	switch {
	case method == protocol.MethodExit:
	case p == starting && method != protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "send initialize first")
	case p == serving && method == protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	case p == shutDown:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has been shut down")
	}
	return nil
}

// clientAbilities says what the client can do.
type clientAbilities struct {
	encoding                  source.Encoding
	refreshHints, refreshLens bool
	progress, configuration   bool
	watchFiles, markdown      bool
	showDocument              bool
	// A plug-in that draws gutters or hints from linecost/annotations says so in
	// capabilities.experimental.linecost, and gets no second copy as inlay hints.
	drawsGutters, drawsHints bool
	// longLists is set the same way, by one that shows a question as a list with a filter.
	longLists bool
}

// initializeParams keeps capabilities raw. Only a few flags are needed, and a
// client that spells some other capability oddly must still be served.
type initializeParams struct {
	RootURI               string                     `json:"rootUri"`
	RootPath              string                     `json:"rootPath"`
	WorkspaceFolders      []protocol.WorkspaceFolder `json:"workspaceFolders"`
	Capabilities          protocol.LSPAny            `json:"capabilities"`
	InitializationOptions protocol.LSPAny            `json:"initializationOptions"`
}

func readAbilities(capabilities gjson.Result) clientAbilities {
	lists := func(path, value string) bool {
		return slices.ContainsFunc(capabilities.Get(path).Array(), func(item gjson.Result) bool { return item.Str == value })
	}
	client := clientAbilities{
		refreshHints:  capabilities.Get("workspace.inlayHint.refreshSupport").Bool(),
		refreshLens:   capabilities.Get("workspace.codeLens.refreshSupport").Bool(),
		progress:      capabilities.Get("window.workDoneProgress").Bool(),
		configuration: capabilities.Get("workspace.configuration").Bool(),
		watchFiles:    capabilities.Get("workspace.didChangeWatchedFiles.dynamicRegistration").Bool(),
		markdown:      lists("textDocument.hover.contentFormat", "markdown"),
		showDocument:  capabilities.Get("window.showDocument.support").Bool(),
		longLists:     capabilities.Get("experimental.linecost.lists").Bool(),
		drawsGutters:  capabilities.Get("experimental.linecost.gutters").Bool(),
		drawsHints:    capabilities.Get("experimental.linecost.hints").Bool(),
	}
	if lists("general.positionEncodings", "utf-8") {
		client.encoding = source.UTF8
	}
	return client
}

func (s *server) initialize(_ context.Context, params *initializeParams) (any, error) {
	s.client = readAbilities(gjson.ParseBytes(params.Capabilities))
	s.folders.start(params)
	s.phase = serving

	capabilities := protocol.ServerCapabilities{
		PositionEncoding: protocol.PositionEncodingKindUTF16,
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: protocol.Boolean(true),
		},
		HoverProvider:          protocol.Boolean(true),
		CodeActionProvider:     &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{actionKind}},
		CodeLensProvider:       &protocol.CodeLensOptions{ResolveProvider: new(false)},
		ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: commandNames()},
		Workspace: &protocol.WorkspaceOptions{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
			Supported: new(true), ChangeNotifications: protocol.Boolean(true),
		}},
	}
	if s.client.encoding == source.UTF8 {
		capabilities.PositionEncoding = protocol.PositionEncodingKindUTF8
	}
	if !s.client.drawsHints {
		capabilities.InlayHintProvider = protocol.Boolean(true)
	}
	return &protocol.InitializeResult{
		Capabilities: capabilities,
		ServerInfo:   protocol.ServerInfo{Name: "linecost", Version: protocol.NewOptional(s.version)},
	}, nil
}

func (s *server) initialized(*ignored) error {
	s.pullSettings()
	s.watchSettingsFiles()
	return nil
}

// shutdown answers once every run has ended, since the client may then kill the process.
func (s *server) shutdown(ctx context.Context, _ *ignored) (any, error) {
	s.phase = shutDown
	ending := s.runs.cancel(func(*run) bool { return true }, context.Canceled)
	jsonrpc2.Async(ctx)
	for _, r := range ending {
		<-r.done
	}
	return nil, nil
}

func (s *server) exit(*ignored) error {
	if s.phase == shutDown {
		s.end(errDone)
	} else {
		s.end(ErrExitWithoutShutdown)
	}
	return nil
}
