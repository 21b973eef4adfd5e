package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Layer is one source of settings. Later layers win.
type Layer struct {
	// origin names the source in messages: a file's path, or words.
	origin    string
	dir       string
	values    map[string]any
	positions map[string]position
}

type position struct{ line, column int }

// Problem is something wrong with a setting, and where it is.
type Problem struct {
	// Origin is a file's path if Line is not 0.
	Origin       string
	Line, Column int
	Message      string
	// Harmless problems do not stop a run.
	Harmless bool
}

func (p Problem) Error() string {
	if p.Line == 0 {
		return p.Origin + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", p.Origin, p.Line, p.Column, p.Message)
}

// Fatal joins the problems that stop a run. A misspelt key is one of them: the
// setting that was meant may be what keeps a test away from a real database.
func Fatal(problems []Problem) error {
	var fatal []error
	for _, problem := range problems {
		if !problem.Harmless {
			fatal = append(fatal, problem)
		}
	}
	return errors.Join(fatal...)
}

// EditorLayer reads the editor's "linecost" settings. Paths start at root.
func EditorLayer(settings []byte, root string) Layer {
	layer := Layer{origin: "the editor's linecost settings", dir: root}
	decoder := json.NewDecoder(bytes.NewReader(settings))
	decoder.UseNumber()
	// Editors send null, an empty list or nothing when no setting is made.
	_ = decoder.Decode(&layer.values)
	maps.DeleteFunc(layer.values, func(_ string, value any) bool { return value == nil })
	return layer
}

// FlagLayer reads one --set KEY=VALUE. The value is TOML if it parses as such,
// and otherwise a string. Paths start at dir.
func FlagLayer(assignment, dir string) (Layer, error) {
	key, text, found := strings.Cut(assignment, "=")
	if !found {
		return Layer{}, fmt.Errorf("--set %s: write KEY=VALUE", assignment)
	}
	var parsed struct{ Value any }
	if toml.Unmarshal([]byte("Value = "+text), &parsed) != nil {
		parsed.Value = text
	}
	if name, isVariable := strings.CutPrefix(key, "env."); isVariable {
		key, parsed.Value = "env", map[string]any{name: text}
	}
	return Layer{origin: "--set", dir: dir, values: map[string]any{key: parsed.Value}}, nil
}

// applyTo stores the layer's valid settings and reports the others.
func (l Layer) applyTo(c *Config) []Problem {
	var problems []Problem
	for _, key := range slices.Sorted(maps.Keys(l.values)) {
		i := slices.IndexFunc(settings, func(s setting) bool { return s.key == key })
		if i < 0 {
			problems = append(problems, l.unknown(key, key, Keys()))
			continue
		}
		problems = append(problems, l.unknownFields(settings[i])...)
		if err := settings[i].apply(c, l.values[key], l.dir); err != nil {
			problems = append(problems, l.problem(key, key+" "+err.Error()))
		} else if settings[i].dormant {
			notice := l.problem(key, key+" has no effect on the modes that this version can run")
			notice.Harmless = true
			problems = append(problems, notice)
		}
	}
	return problems
}

func (l Layer) unknownFields(s setting) []Problem {
	tables, _ := l.values[s.key].([]any)
	var problems []Problem
	for _, table := range tables {
		fields, _ := table.(map[string]any)
		for _, field := range slices.Sorted(maps.Keys(fields)) {
			if s.fields != nil && !slices.Contains(s.fields, field) {
				problems = append(problems, l.unknown(s.key+"."+field, field, s.fields))
			}
		}
	}
	return problems
}

func (l Layer) unknown(path, key string, known []string) Problem {
	return l.problem(path, fmt.Sprintf("unknown key %q; the nearest known key is %q", key, Nearest(key, known)))
}

func (l Layer) problem(path, message string) Problem {
	at, found := l.positions[path]
	if !found {
		outer, _, _ := strings.Cut(path, ".")
		at = l.positions[outer]
	}
	return Problem{Origin: l.origin, Line: at.line, Column: at.column, Message: message}
}
