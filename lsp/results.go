package lsp

import (
	"context"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"linecost/internal/annotate"
	"linecost/internal/report"
	"linecost/internal/workspace"
	"linecost/profiling"
)

type annotationsParams struct {
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
}

type annotationsResult struct {
	Version int32               `json:"version"`
	Lines   []report.Annotation `json:"lines"`
	// Modes are those that can run on the file.
	Modes []profiling.Mode `json:"modes"`
}

func (s *server) annotations(ctx context.Context, params *annotationsParams) (any, error) {
	snap, err := s.snapshot(ctx, params.TextDocument.URI)
	if err != nil {
		return nil, err
	} else if snap == nil {
		return nil, invalidParams("%q is not an open file", params.TextDocument.URI)
	}
	return plain{annotationsResult{snap.version, report.Annotations(snap.view, 0), append([]profiling.Mode{}, snap.modes()...)}}, nil
}

type sessionParams struct {
	URI     uri.URI `json:"uri"`
	Session string  `json:"session"`
	Sort    string  `json:"sort"`
	Limit   int     `json:"limit"`
	Labels  bool    `json:"labels"`
}

type sessionsResult struct {
	report.Sessions
	// WorkspaceURI is the root as the editor spells it. Relative paths start there.
	WorkspaceURI uri.URI `json:"workspace_uri"`
	// These are nil if no session is shown.
	Shown *shownSession `json:"shown,omitempty"`
	Costs *shownSession `json:"costs,omitempty"`
}

type shownSession struct {
	Session string   `json:"session"`
	Label   string   `json:"label"`
	Metric  string   `json:"metric"`
	Metrics []string `json:"metrics"`
}

func (s *server) sessions(ctx context.Context, params *sessionParams) (any, error) {
	jsonrpc2.Async(ctx)
	w, err := s.workspaceFor(params.URI)
	if err != nil {
		return nil, err
	}
	infos, err := w.Engine.Sessions()
	if err != nil {
		return nil, err
	}
	front := w.Front()
	return plain{sessionsResult{
		report.NewSessions(w.Root, infos), s.folders.uriOf(w.Root), newShown(front.Session, front.Metric), newShown(front.Costs, front.Metric),
	}}, nil
}

func newShown(result *annotate.Result, metric string) *shownSession {
	if result == nil {
		return nil
	}
	shown := &shownSession{Session: result.ID, Label: result.Label(), Metrics: []string{}}
	for i, m := range result.Metrics {
		shown.Metrics = append(shown.Metrics, m.Name)
		if i == result.Metric(metric) {
			shown.Metric = m.Name
		}
	}
	return shown
}

func (s *server) report(ctx context.Context, params *sessionParams) (any, error) {
	_, result, err := s.resultFor(ctx, params.URI, params.Session)
	if err != nil {
		return nil, err
	}
	document, err := report.NewDocument(result, report.Selection{Sort: params.Sort, Limit: params.Limit, Labels: params.Labels})
	return plain{document}, err
}

// resultFor lets later messages go ahead, and loads the session that a request names.
func (s *server) resultFor(ctx context.Context, u uri.URI, session string) (*workspace.Workspace, *annotate.Result, error) {
	jsonrpc2.Async(ctx)
	w, err := s.workspaceFor(u)
	if err != nil {
		return nil, nil, err
	}
	result, err := w.Result(session)
	return w, result, err
}
