package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
)

// setting is one key. Values reach it as decoded from TOML or JSON.
type setting struct {
	key string
	// apply stores a value. Relative paths in it start at dir.
	apply func(c *Config, value any, dir string) error
	// dormant keys belong to modes that no runner has; setting one is reported.
	dormant bool
	// fields are the keys of each table, for a setting that is a list of tables.
	fields []string
}

var settings = []setting{
	{key: "enabled", apply: flag(func(c *Config) *bool { return &c.Enabled })},
	{key: "capture_stack_traces", apply: flag(func(c *Config) *bool { return &c.CaptureStackTraces })},
	{key: "timeout", apply: applyTimeout},
	{key: "max_store_mb", apply: whole(1, func(c *Config) *int64 { return &c.MaxStoreMB })},
	{key: "lenses", apply: choice(func(c *Config) *string { return &c.Lenses }, All, Drivers, Off)},
	{key: "hint_threshold", apply: applyThreshold},
	{key: "hint_diagnostics", apply: choice(func(c *Config) *string { return &c.HintDiagnostics }, Auto, On, Off)},
	{key: "env", apply: applyEnv},
	{key: "env_file", apply: applyEnvFile},
	{key: "build_flags", apply: list(func(c *Config) *[]string { return &c.BuildFlags })},
	{key: "test_flags", apply: list(func(c *Config) *[]string { return &c.TestFlags })},
	{key: "exclude_tests", apply: applyExcludeTests},

	{key: "max_records", dormant: true, apply: whole(0, func(c *Config) *int64 { return &c.MaxRecords })},
	{key: "min_duration_ns", dormant: true, apply: whole(0, func(c *Config) *int64 { return &c.MinDurationNS })},
	{key: "aggregate_similar_ops", dormant: true, apply: flag(func(c *Config) *bool { return &c.AggregateSimilarOps })},
	{key: "track_cache_performance", dormant: true, apply: flag(func(c *Config) *bool { return &c.TrackCachePerf })},
	{key: "track_memory_bandwidth", dormant: true, apply: flag(func(c *Config) *bool { return &c.TrackMemoryBandwidth })},
	{key: "target", dormant: true, apply: applyTargets, fields: []string{"name", "command", "cwd", "env", "build", "ready", "load"}},
	{key: "path_map", dormant: true, apply: applyPathMaps, fields: []string{"from", "to"}},
}

// Keys lists every setting's key.
func Keys() []string {
	keys := make([]string, len(settings))
	for i, s := range settings {
		keys[i] = s.key
	}
	return keys
}

// Nearest returns the candidate that is spelled most like name.
func Nearest(name string, candidates []string) string {
	distance := func(candidate string) int {
		return levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
	}
	return slices.MinFunc(candidates, func(a, b string) int { return distance(a) - distance(b) })
}

type applier = func(c *Config, value any, dir string) error

// convert gives a decoded value a Go type, or says what was wanted.
func convert[T any](value any, wanted string) (T, error) {
	var typed T
	encoded, err := json.Marshal(value)
	if err != nil || json.NewDecoder(bytes.NewReader(encoded)).Decode(&typed) != nil {
		return typed, errors.New("must be " + wanted)
	}
	return typed, nil
}

// checked builds an applier that stores a value only if valid accepts it.
func checked[T any](field func(*Config) *T, wanted string, valid func(T) bool) applier {
	return func(c *Config, value any, _ string) error {
		typed, err := convert[T](value, wanted)
		if err != nil || (valid != nil && !valid(typed)) {
			return errors.New("must be " + wanted)
		}
		*field(c) = typed
		return nil
	}
}

func flag(field func(*Config) *bool) applier { return checked(field, "true or false", nil) }

func whole(least int64, field func(*Config) *int64) applier {
	return checked(field, fmt.Sprintf("a whole number, %d or more", least), func(n int64) bool { return n >= least })
}

func choice(field func(*Config) *string, options ...string) applier {
	return checked(field, "one of "+strings.Join(options, ", "), func(s string) bool { return slices.Contains(options, s) })
}

// list takes a list of strings, or one string as a list of one.
func list(field func(*Config) *[]string) applier {
	apply := checked(field, `a list of strings, such as ["a", "b"]`, nil)
	return func(c *Config, value any, dir string) error {
		if single, isString := value.(string); isString {
			value = []string{single}
		}
		return apply(c, value, dir)
	}
}

var applyThreshold = checked(func(c *Config) *float64 { return &c.HintThreshold },
	"a percentage from 0 to 100", func(n float64) bool { return n >= 0 && n <= 100 })

func applyTimeout(c *Config, value any, _ string) error {
	text, _ := value.(string)
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout <= 0 {
		return errors.New(`must be a duration with a unit, such as "90s" or "10m"`)
	}
	c.Timeout = timeout
	return nil
}

// applyEnv adds to the variables of lower layers, so that setting one keeps the rest.
func applyEnv(c *Config, value any, _ string) error {
	// Lua has one spelling for an empty list and an empty table.
	if empty, isList := value.([]any); isList && len(empty) == 0 {
		return nil
	}
	table, isTable := value.(map[string]any)
	if !isTable {
		return errors.New(`must be a table of names and values, such as { NAME = "value" }`)
	}
	merged := map[string]string{}
	maps.Copy(merged, c.Env)
	for name, entry := range table {
		switch entry.(type) {
		case string, bool, int64, float64, json.Number:
			merged[name] = fmt.Sprint(entry)
		default:
			return fmt.Errorf("must give %s a string", name)
		}
	}
	c.Env = merged
	return nil
}

func applyEnvFile(c *Config, value any, dir string) error {
	path, err := convert[string](value, "a file's path")
	if err != nil {
		return err
	}
	if path != "" && !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	c.EnvFile = path
	return nil
}

func applyExcludeTests(c *Config, value any, dir string) error {
	trial := *c
	if err := list(func(c *Config) *[]string { return &c.ExcludeTests })(&trial, value, dir); err != nil {
		return err
	}
	for _, pattern := range trial.ExcludeTests {
		if _, err := regexp.Compile(pattern); err != nil {
			return fmt.Errorf("must be regular expressions: %w", err)
		}
	}
	c.ExcludeTests = trial.ExcludeTests
	return nil
}

var applyTargets = checked(func(c *Config) *[]Target { return &c.Targets },
	"tables that each have a name and a command; a command is a list of arguments, never a shell line",
	func(targets []Target) bool {
		return !slices.ContainsFunc(targets, func(t Target) bool { return t.Name == "" || len(t.Command) == 0 })
	})

var applyPathMaps = checked(func(c *Config) *[]PathMap { return &c.PathMaps },
	`tables that each have "from" and "to"`,
	func(pathMaps []PathMap) bool {
		return !slices.ContainsFunc(pathMaps, func(m PathMap) bool { return m.From == "" })
	})
