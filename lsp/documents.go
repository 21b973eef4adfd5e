package lsp

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"linecost/internal/config"
	"linecost/internal/follow"
	"linecost/internal/source"
)

// document is one version of a file. Its text never changes.
type document struct {
	uri uri.URI
	// path is canonical.
	path    string
	version int32
	text    *source.Text
	// unsaved is true if the text differed from the file when it last changed.
	unsaved atomic.Bool
	// parsed adds the outline, on first use.
	parsed func() follow.Version
	views  viewCache
}

func newDocument(u uri.URI, path string, version int32, text *source.Text) *document {
	return &document{
		uri: u, path: path, version: version, text: text,
		parsed: sync.OnceValue(func() follow.Version { return follow.NewVersion(path, text) }),
	}
}

// functionAround returns the function that a cursor is in. It is zero outside any.
func (d *document) functionAround(line int) source.Function {
	function, _ := d.parsed().Outline.Around(d.path, d.text, line)
	return function
}

// documents holds the open files.
type documents struct {
	mu   sync.Mutex
	open map[uri.URI]*document
	// recent is the file that the user last worked in, for commands without arguments.
	recent uri.URI
}

func (d *documents) get(u uri.URI) *document {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.open[u]
}

func (d *documents) put(doc *document) {
	saved, err := os.ReadFile(doc.path)
	doc.unsaved.Store(err != nil || strings.TrimPrefix(string(saved), source.BOM) != doc.text.String())
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.open == nil {
		d.open = map[uri.URI]*document{}
	}
	d.open[doc.uri], d.recent = doc, doc.uri
}

func (d *documents) remove(u uri.URI) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.open, u)
}

func (d *documents) all() []*document {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Collect(maps.Values(d.open))
}

// touch notes that the user is in a file.
func (d *documents) touch(u uri.URI) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.open[u] != nil {
		d.recent = u
	}
}

func (d *documents) mostRecent() uri.URI {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.recent
}

// buffers returns the text of the target and of every unsaved file, by path. Any
// other buffer can only be behind the disk, as after a branch switch.
func (d *documents) buffers(target string) map[string]string {
	buffers := map[string]string{}
	for _, doc := range d.all() {
		if doc.unsaved.Load() || doc.path == target {
			buffers[doc.path] = doc.text.String()
		}
	}
	return buffers
}

// pathOf returns the canonical path of a file URI.
func pathOf(u uri.URI) (string, bool) {
	if !u.IsFile() {
		return "", false
	}
	return source.Canonical(u.FsPath()), true
}

func (s *server) didOpen(params *protocol.DidOpenTextDocumentParams) error {
	item := params.TextDocument
	if path, isFile := pathOf(item.URI); isFile {
		s.documents.put(newDocument(item.URI, path, item.Version, source.NewText(item.Text)))
		s.changed(false)
	}
	return nil
}

func (s *server) didChange(params *protocol.DidChangeTextDocumentParams) error {
	doc := s.documents.get(params.TextDocument.URI)
	if doc == nil {
		if params.TextDocument.URI.IsFile() {
			return fmt.Errorf("%s is not open", params.TextDocument.URI)
		}
		return nil
	}
	text := doc.text
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangePartial:
			text = text.Replace(s.offset(text, change.Range.Start), s.offset(text, change.Range.End), change.Text)
		case *protocol.TextDocumentContentChangeWholeDocument:
			text = source.NewText(change.Text)
		}
	}
	s.documents.put(newDocument(doc.uri, doc.path, params.TextDocument.Version, text))
	s.changed(false)
	return nil
}

func (s *server) didSave(params *protocol.DidSaveTextDocumentParams) error {
	if doc := s.documents.get(params.TextDocument.URI); doc != nil {
		doc.unsaved.Store(false)
	}
	s.changed(uri.Basename(params.TextDocument.URI) == config.FileName)
	return nil
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) error {
	s.documents.remove(params.TextDocument.URI)
	s.changed(false)
	return nil
}

func (s *server) offset(text *source.Text, position protocol.Position) int {
	return text.Offset(int(position.Line)+1, int(position.Character), s.client.encoding)
}

// position converts a line and a byte column, both from 1.
func (s *server) position(text *source.Text, line, column int) protocol.Position {
	return protocol.Position{Line: uint32(max(line, 1) - 1), Character: uint32(text.Character(line, column, s.client.encoding))}
}

// codeRange covers a line without its indentation.
func (s *server) codeRange(text *source.Text, line int) protocol.Range {
	start, end := text.CodeColumns(line)
	return protocol.Range{Start: s.position(text, line, start), End: s.position(text, line, end)}
}

// documentAt returns the open document at a path, or else the saved file, or nil.
func (s *server) documentAt(path string) *document {
	for _, doc := range s.documents.all() {
		if doc.path == path {
			return doc
		}
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	return newDocument(s.folders.uriOf(path), path, notOpen, source.NewText(string(content)))
}

// notOpen is the version of a document that was read from disk.
const notOpen = -1
