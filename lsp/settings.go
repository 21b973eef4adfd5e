package lsp

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.lsp.dev/protocol"

	"linecost/internal/config"
	"linecost/internal/workspace"
)

const settingsSection = "linecost"

// ownSettings finds linecost's settings in what a client sent, which may be
// those alone or every server's.
func ownSettings(sent []byte) []byte {
	if section := gjson.GetBytes(sent, settingsSection); section.Exists() {
		return []byte(section.Raw)
	}
	if slices.ContainsFunc(config.Keys(), func(key string) bool { return gjson.GetBytes(sent, key).Exists() }) {
		return sent
	}
	return nil
}

// settingsAt reads the settings afresh each time, so none can be stale.
func (s *server) settingsAt(w *workspace.Workspace, dir string) (config.Config, []config.Problem) {
	inner, found := s.folders.containing(dir)
	if !found {
		inner.path = w.Root
	}
	if inner.settings == nil {
		s.folders.mu.Lock()
		inner.settings = s.folders.settings
		s.folders.mu.Unlock()
	}
	return config.Load(w.Root, dir, config.EditorLayer(inner.settings, inner.path))
}

func (s *server) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) error {
	// A client that can be asked sends nothing here, which must not erase anything.
	if pushed := ownSettings(params.Settings); pushed != nil || !s.client.configuration {
		s.folders.mu.Lock()
		s.folders.settings = pushed
		s.folders.mu.Unlock()
		s.changed(true)
	}
	s.pullSettings()
	return nil
}

// pullSettings asks the client for its settings, overall and for each folder.
func (s *server) pullSettings() {
	if !s.client.configuration {
		return
	}
	asked, done := s.folders.all(), make(chan struct{})
	params := &protocol.ConfigurationParams{Items: []protocol.ConfigurationItem{{Section: new(settingsSection)}}}
	for _, f := range asked {
		params.Items = append(params.Items, protocol.ConfigurationItem{ScopeURI: &f.uri, Section: new(settingsSection)})
	}
	s.folders.mu.Lock()
	s.folders.pulls++
	s.folders.pulled = done
	pull := s.folders.pulls
	s.folders.mu.Unlock()

	s.spawn(func() {
		defer close(done)
		var answers []protocol.LSPAny
		if s.ask(protocol.MethodWorkspaceConfiguration, params, &answers) && len(answers) > 0 {
			s.folders.store(pull, asked, answers)
			s.changed(true)
		}
	})
}

func (f *folders) store(pull int, asked []folder, answers []protocol.LSPAny) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if pull != f.pulls {
		return
	}
	// A client without such a section answers null, and leaves what it sent otherwise.
	object := func(i int) []byte {
		if i < len(answers) && gjson.ParseBytes(answers[i]).IsObject() {
			return answers[i]
		}
		return nil
	}
	if overall := object(0); overall != nil {
		f.settings = overall
	}
	for i := range f.list {
		if at := slices.IndexFunc(asked, func(a folder) bool { return a.uri == f.list[i].uri }); at >= 0 {
			f.list[i].settings = object(at + 1)
		}
	}
}

// awaitSettings keeps a run from starting with settings that are known to be old.
func (s *server) awaitSettings(ctx context.Context) {
	s.folders.mu.Lock()
	pulled := s.folders.pulled
	s.folders.mu.Unlock()
	if pulled != nil {
		select {
		case <-pulled:
		case <-ctx.Done():
		}
	}
}

// watchSettingsFiles asks to hear of linecost.toml, so that lenses and hints
// change at once. In other clients they change at the next request.
func (s *server) watchSettingsFiles() {
	if !s.client.watchFiles {
		return
	}
	type object = map[string]any
	registration := object{
		"id": "linecost-settings", "method": protocol.MethodWorkspaceDidChangeWatchedFiles,
		"registerOptions": object{"watchers": []object{{"globPattern": "**/" + config.FileName}}},
	}
	s.spawn(func() {
		s.ask(protocol.MethodClientRegisterCapability, plain{object{"registrations": []object{registration}}}, nil)
	})
}

// filesChanged redraws if a changed file holds settings.
func (s *server) filesChanged(params *ignored) error {
	s.changed(strings.Contains(string(*params), config.FileName))
	return nil
}
