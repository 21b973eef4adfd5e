package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"linecost/internal/source"
)

// FileName is the name of a settings file.
const FileName = "linecost.toml"

// Root returns the workspace of a canonical folder: the nearest folder upward
// that holds .git, else the nearest that holds linecost.toml, else start itself.
func Root(start string) string {
	for _, marker := range []string{".git", FileName} {
		if dir, found := FindUpward(start, marker); found {
			return dir
		}
	}
	return start
}

// FindUpward returns the nearest folder, from dir upward, that holds name.
func FindUpward(dir, name string) (string, bool) {
	for {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}

// Load returns the settings for a folder: the defaults, then each linecost.toml
// from the workspace's root down to dir, then the overrides. What is valid
// applies even if there are problems.
func Load(root, dir string, overrides ...Layer) (Config, []Problem) {
	if !source.Within(root, dir) {
		dir = root
	}
	dirs := []string{dir}
	for dir != root {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	config := Default()
	var problems []Problem
	for _, dir := range slices.Backward(dirs) {
		layer, problem := fileLayer(filepath.Join(dir, FileName))
		if problem != nil {
			problems = append(problems, *problem)
		}
		problems = append(problems, layer.applyTo(&config)...)
	}
	for _, layer := range overrides {
		problems = append(problems, layer.applyTo(&config)...)
	}
	return config, problems
}

func fileLayer(path string) (Layer, *Problem) {
	content, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Layer{}, nil
	}
	layer := Layer{origin: path, dir: filepath.Dir(path)}
	if err == nil {
		err = toml.Unmarshal(content, &layer.values)
	}
	if err != nil {
		problem := Problem{Origin: path, Line: 1, Column: 1, Message: "not valid TOML: " + strings.TrimPrefix(err.Error(), "toml: ")}
		if syntax, isSyntax := errors.AsType[*toml.DecodeError](err); isSyntax {
			problem.Line, problem.Column = syntax.Position()
		} else if unreadable, isPath := errors.AsType[*fs.PathError](err); isPath {
			problem.Message = "cannot be read: " + unreadable.Err.Error()
		}
		return Layer{}, &problem
	}
	layer.positions = keyPositions(content)
	return layer, nil
}

// keyPositions finds where each dotted key first appears.
func keyPositions(content []byte) map[string]position {
	positions := map[string]position{}
	var parser unstable.Parser
	var table []string
	for parser.Reset(content); parser.NextExpression(); {
		expression := parser.Expression()
		var path []string
		if expression.Kind == unstable.KeyValue {
			path = slices.Clone(table)
		}
		for keys := expression.Key(); keys.Next(); {
			path = append(path, string(keys.Node().Data))
			dotted := strings.Join(path, ".")
			if _, seen := positions[dotted]; !seen {
				start := parser.Shape(keys.Node().Raw).Start
				positions[dotted] = position{start.Line, start.Column}
			}
		}
		if expression.Kind != unstable.KeyValue {
			table = path
		}
	}
	return positions
}

// readText reads a file as UTF-8, or as its byte order mark says.
func readText(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return content, err
}
