package profiling

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"linecost/internal/config"
	"linecost/internal/format/session"
	"linecost/internal/model"
	"linecost/profiling/internal/store"
)

// Import says what to import. Only Path is required.
type Import struct {
	// Path is a session file that linecost wrote, here or on another machine.
	Path string
	// Name keeps the session from being pruned, and can be used to open it.
	Name string
	// Config defaults to [DefaultConfig].
	Config *Config
}

// Import stores a file as the workspace's newest session. It reads no other file.
func (e *Engine) Import(request Import) (*Session, error) {
	if err := store.CheckName(request.Name); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(request.Path)
	if err != nil {
		return nil, fmt.Errorf("cannot import: %w", err)
	}
	if !session.Recognise(data) {
		return nil, fmt.Errorf("%s is not a linecost session file; `linecost export --format session` writes one", request.Path)
	}
	p, err := session.Read(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", request.Path, err)
	}
	p.Name, p.Created, p.Provenance.ImportedFrom = request.Name, time.Now(), filepath.Base(request.Path)
	p.ID = store.NewID(p.Created)
	settings := config.Default()
	if request.Config != nil {
		settings = *request.Config
	}
	e.save(p, settings)
	return model.Seal(p), nil
}
