// Package session reads and writes linecost's own session files.
//
// A session file is a zip archive: manifest.json holds the format version and
// the header, each further part is a JSON file, and sources/N is the text of
// file N. A reader skips parts that it does not know.
package session

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"reflect"
	"slices"
	"strconv"
	"sync"

	"linecost/internal/model"
)

// Version is the newest format that this package reads, and the one it writes.
const Version = 1

const (
	formatName   = "linecost-session"
	manifestName = "manifest.json"
	maxPartBytes = 2 << 30
)

// ErrNewer is returned for a file that a later linecost wrote.
var ErrNewer = errors.New("written by a newer linecost")

type manifest struct {
	Format  string          `json:"format"`
	Version int             `json:"version"`
	Header  json.RawMessage `json:"header"`
	// Parts names the other entries, since zip's checksums do not cover names.
	Parts []string `json:"parts"`
}

type part struct {
	name  string
	field any
}

func parts(p *model.Profile) []part {
	return []part{
		{"files.json", &p.Files},
		{"functions.json", &p.Functions},
		{"focus.json", &p.Focus},
		{"locations.json", &p.Locations},
		{"stacks.json", &p.Stacks},
		{"calls.json", &p.Calls},
		{"counters.json", &p.Counters},
		{"blocks.json", &p.Blocks},
		{"branches.json", &p.Branches},
		{"timeline.json", &p.Timeline},
		{"operations.json", &p.Operations},
		{"facts.json", &p.Facts},
		{"repeats.json", &p.Repeats},
	}
}

func sourceName(file int) string { return "sources/" + strconv.Itoa(file) }

// Write encodes a profile.
func Write(w io.Writer, p *model.Profile) error {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, flate.BestSpeed)
	})
	header, err := json.Marshal(p.Header)
	if err != nil {
		return err
	}
	m := &manifest{Format: formatName, Version: Version, Header: header}
	present := slices.DeleteFunc(parts(p), func(part part) bool { return reflect.ValueOf(part.field).Elem().IsZero() })
	for _, part := range present {
		m.Parts = append(m.Parts, part.name)
	}
	for i, file := range p.Files {
		if file.Text != nil {
			m.Parts = append(m.Parts, sourceName(i))
		}
	}
	for _, part := range slices.Insert(present, 0, part{manifestName, m}) {
		entry, err := archive.Create(part.name)
		if err != nil {
			return err
		}
		if err := json.NewEncoder(entry).Encode(part.field); err != nil {
			return err
		}
	}
	for i, file := range p.Files {
		if err := writeSource(archive, i, file); err != nil {
			return err
		}
	}
	return archive.Close()
}

func writeSource(archive *zip.Writer, index int, file model.File) error {
	if file.Text == nil {
		return nil
	}
	text, err := file.Text()
	if err != nil {
		return err
	}
	entry, err := archive.Create(sourceName(index))
	if err != nil {
		return err
	}
	_, err = io.WriteString(entry, text)
	return err
}

// Recognise reports whether data starts as a session file does, whole or not.
func Recognise(data []byte) bool {
	const nameOffset = 30 // Where a zip file has the name of its first entry.
	return bytes.HasPrefix(data, []byte("PK")) && bytes.HasPrefix(data[min(nameOffset, len(data)):], []byte(manifestName))
}

// ReadHeader decodes only the header.
func ReadHeader(r io.ReaderAt, size int64) (model.Header, error) {
	_, header, err := open(r, size)
	return header, err
}

// Read decodes a profile. It keeps data, and inflates source text on first use.
func Read(data []byte) (*model.Profile, error) {
	archive, header, err := open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	p := &model.Profile{Header: header}
	for _, part := range parts(p) {
		if err := decode(archive, part.name, part.field); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, damaged(err)
		}
	}
	if err := p.Validate(); err != nil {
		return nil, damaged(err)
	}
	for i := range p.Files {
		if _, err := fs.Stat(archive, sourceName(i)); err != nil {
			continue
		}
		p.Files[i].Text = sync.OnceValues(func() (string, error) {
			text, err := inflate(archive, sourceName(i))
			if err != nil {
				return "", damaged(err)
			}
			return string(text), nil
		})
	}
	return p, nil
}

func open(r io.ReaderAt, size int64) (*zip.Reader, model.Header, error) {
	var header model.Header
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return nil, header, damaged(err)
	}
	var m manifest
	if err := decode(archive, manifestName, &m); err != nil {
		return nil, header, damaged(err)
	}
	switch {
	case m.Format != formatName || m.Version < 1:
		return nil, header, errors.New("not a linecost session")
	case m.Version > Version:
		return nil, header, fmt.Errorf("%w (format %d; this one reads up to %d); upgrade linecost", ErrNewer, m.Version, Version)
	}
	for _, name := range m.Parts {
		if _, err := fs.Stat(archive, name); err != nil {
			return nil, header, damaged(fmt.Errorf("%s is missing", name))
		}
	}
	if err := json.Unmarshal(m.Header, &header); err != nil {
		return nil, header, damaged(err)
	}
	return archive, header, nil
}

func decode(archive *zip.Reader, name string, into any) error {
	content, err := inflate(archive, name)
	if err != nil {
		return err
	}
	return json.Unmarshal(content, into)
}

// inflate reads a part to its end, which is where its checksum is verified.
func inflate(archive *zip.Reader, name string) ([]byte, error) {
	info, err := fs.Stat(archive, name)
	if err != nil {
		return nil, err
	}
	if info.Size() < 0 || info.Size() > maxPartBytes {
		return nil, fmt.Errorf("%s is larger than the limit of 2 GiB", name)
	}
	return fs.ReadFile(archive, name)
}

func damaged(cause error) error {
	return fmt.Errorf("the session file is damaged (%w); delete it and profile again", cause)
}
