package lsp

import (
	"context"
	"path/filepath"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"linecost/internal/annotate"
	"linecost/internal/config"
	"linecost/internal/workspace"
)

// snapshot is all that a request sees: one version of a file, and the settings
// and results that held when it was taken.
type snapshot struct {
	*document
	workspace *workspace.Workspace
	settings  config.Config
	problems  []config.Problem
	// view is empty if linecost is switched off.
	view *annotate.View
}

// snapshot fixes the document in the order that messages arrived, and then lets
// later messages go ahead. It returns nil for a file that is not open.
func (s *server) snapshot(ctx context.Context, u uri.URI) (*snapshot, error) {
	doc := s.documents.get(u)
	if doc == nil {
		return nil, nil
	}
	jsonrpc2.Async(ctx)
	return s.snapshotOf(doc)
}

func (s *server) snapshotOf(doc *document) (*snapshot, error) {
	dir := filepath.Dir(doc.path)
	w, err := s.workspaceAt(dir)
	if err != nil {
		return nil, err
	}
	snap := &snapshot{document: doc, workspace: w, view: &annotate.View{}}
	if snap.settings, snap.problems = s.settingsAt(w, dir); snap.settings.Enabled {
		snap.view = doc.views.get(viewKey{w.Generation(), snap.settings.HintThreshold}, func() *annotate.View {
			return w.View(doc.path, doc.parsed(), snap.settings.HintThreshold)
		})
	}
	return snap, nil
}

// viewCache shares one view among the hints, lenses and diagnostics of a version.
type viewCache struct {
	mu   sync.Mutex
	key  viewKey
	view *annotate.View
}

type viewKey struct {
	generation any
	threshold  float64
}

func (c *viewCache) get(key viewKey, build func() *annotate.View) *annotate.View {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.view == nil || c.key != key {
		c.view, c.key = build(), key
	}
	return c.view
}
