package lsp

import (
	"maps"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"linecost/internal/config"
	"linecost/internal/source"
	"linecost/internal/workspace"
)

// folder is one of the editor's workspace folders.
type folder struct {
	uri uri.URI
	// path is canonical.
	path string
	// settings are the editor's for this folder, or nil if it gave none.
	settings []byte
}

// folders holds the editor's folders and settings, and the workspaces in use.
type folders struct {
	mu   sync.Mutex
	list []folder
	// settings are the editor's for files in no folder, or in one without its own.
	settings []byte
	// pulls numbers the requests for settings, so that a late answer is dropped.
	pulls int
	// pulled is closed when the newest such request has ended.
	pulled chan struct{}

	// opening is held while a store is read, so that mu never is.
	opening    sync.Mutex
	workspaces map[string]*workspace.Workspace
}

func (f *folders) start(params *initializeParams) {
	f.workspaces = map[string]*workspace.Workspace{}
	f.settings = ownSettings(params.InitializationOptions)
	added := params.WorkspaceFolders
	if root, err := uri.Parse(params.RootURI); len(added) == 0 && err == nil && params.RootURI != "" {
		added = []protocol.WorkspaceFolder{{URI: root}}
	} else if len(added) == 0 && params.RootPath != "" {
		added = []protocol.WorkspaceFolder{{URI: uri.File(params.RootPath)}}
	}
	f.change(added, nil)
}

func (f *folders) change(added, removed []protocol.WorkspaceFolder) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.list = slices.DeleteFunc(slices.Clone(f.list), func(known folder) bool {
		return slices.ContainsFunc(removed, func(gone protocol.WorkspaceFolder) bool { return gone.URI == known.uri })
	})
	for _, item := range added {
		if path, isFile := pathOf(item.URI); isFile {
			f.list = append(f.list, folder{uri: item.URI, path: path})
		}
	}
}

func (f *folders) all() []folder {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.list)
}

// containing returns the innermost folder that holds a path.
func (f *folders) containing(path string) (inner folder, found bool) {
	for _, candidate := range f.all() {
		if source.Within(candidate.path, path) && len(candidate.path) > len(inner.path) {
			inner, found = candidate, true
		}
	}
	return inner, found
}

// rootOf applies the command line's rule, starting from the editor's folder. A
// library's file goes with the first folder, whose runs may have reached it.
func (f *folders) rootOf(dir string) string {
	if root, found := config.FindUpward(dir, ".git"); found {
		return root
	}
	if inner, found := f.containing(dir); found {
		return config.Root(inner.path)
	}
	if all := f.all(); len(all) > 0 {
		return config.Root(all[0].path)
	}
	return config.Root(dir)
}

// uriOf spells a canonical path as the editor does, which may be through a link.
func (f *folders) uriOf(path string) uri.URI {
	if inner, found := f.containing(path); found {
		return uri.File(source.Resolve(inner.uri.FsPath(), source.Portable(inner.path, path)))
	}
	return uri.File(path)
}

func (f *folders) inUse() []*workspace.Workspace {
	f.opening.Lock()
	defer f.opening.Unlock()
	return slices.Collect(maps.Values(f.workspaces))
}

// workspaceAt returns the workspace of a folder, opening it on first use.
func (s *server) workspaceAt(dir string) (*workspace.Workspace, error) {
	root := s.folders.rootOf(dir)
	s.folders.opening.Lock()
	defer s.folders.opening.Unlock()
	if w := s.folders.workspaces[root]; w != nil {
		return w, nil
	}
	w, err := workspace.Open(root)
	if err != nil {
		return nil, err
	}
	reload := func() {
		if w.Reload() {
			s.changed(true)
		}
	}
	if err := w.Engine.Watch(s.life, reload); err != nil {
		s.log.Warn("runs in a terminal will not appear here", zap.Error(err))
	}
	reload() // Something may have been stored before the watch began.
	s.folders.workspaces[root] = w
	return w, nil
}

// workspaceFor returns the workspace that a command means: that of its URI, or
// else of the file last worked in, or else of the first folder.
func (s *server) workspaceFor(u uri.URI) (*workspace.Workspace, error) {
	candidates := []uri.URI{u, s.documents.mostRecent()}
	for _, f := range s.folders.all() {
		candidates = append(candidates, f.uri)
	}
	for _, candidate := range candidates {
		if path, isFile := pathOf(candidate); isFile {
			return s.workspaceAt(source.FolderOf(path))
		}
	}
	return s.workspaceAt(source.Canonical("."))
}

func (s *server) didChangeFolders(params *protocol.DidChangeWorkspaceFoldersParams) error {
	s.folders.change(params.Event.Added, params.Event.Removed)
	s.pullSettings()
	s.changed(true)
	return nil
}
