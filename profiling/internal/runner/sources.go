package runner

import (
	"maps"
	"os"
	"sync"

	"linecost/internal/model"
	"linecost/internal/source"
)

// Sources is a run's view of the user's files. The first read of a file fixes
// its text, so a save in mid-run changes nothing. It is safe for concurrent use.
type Sources struct {
	root string

	mu    sync.Mutex
	texts map[string]string
	// outlines are kept because choosing and locating ask for each several times.
	outlines map[string]source.Outline
}

// NewSources starts from the editor's buffers, keyed by canonical path.
func NewSources(root string, buffers map[string]string) *Sources {
	texts := map[string]string{}
	maps.Copy(texts, buffers)
	return &Sources{root: root, texts: texts, outlines: map[string]source.Outline{}}
}

// Read returns the text of the file at a canonical path, and notes it.
func (s *Sources) Read(path string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if text, noted := s.texts[path]; noted {
		return text, nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	s.texts[path] = string(content)
	return s.texts[path], nil
}

// Noted returns every noted file's text.
func (s *Sources) Noted() map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.texts)
}

// Unsaved returns the noted files whose text is not what is now on disk.
func (s *Sources) Unsaved() map[string]string {
	texts := s.Noted()
	maps.DeleteFunc(texts, func(path, text string) bool {
		saved, err := os.ReadFile(path)
		return err == nil && string(saved) == text
	})
	return texts
}

// Outline parses the noted text of a file.
func (s *Sources) Outline(path string) (source.Outline, error) {
	text, err := s.Read(path)
	if err != nil {
		return source.Outline{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, parsed := s.outlines[path]; !parsed {
		s.outlines[path] = source.Parse(path, source.NewText(text))
	}
	return s.outlines[path], nil
}

// File describes a file for a profile, with its text if that can be read.
func (s *Sources) File(path string, own bool) model.File {
	file := model.File{Path: source.Portable(s.root, path), Own: own}
	if text, err := s.Read(path); err == nil {
		file.Text = model.KnownText(text)
	}
	return file
}
