// Package config reads settings from linecost.toml files, the editor and flags.
// Reading settings never runs anything that they name.
package config

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/joho/godotenv"
)

// Config holds the settings. docs/settings.md describes each under its key.
type Config struct {
	Enabled              bool
	MaxRecords           int64
	MinDurationNS        int64
	CaptureStackTraces   bool
	AggregateSimilarOps  bool
	TrackCachePerf       bool
	TrackMemoryBandwidth bool
	Timeout              time.Duration
	MaxStoreMB           int64

	Lenses          string
	HintThreshold   float64
	HintDiagnostics string

	Env          map[string]string
	EnvFile      string
	BuildFlags   []string
	TestFlags    []string
	ExcludeTests []string

	Targets  []Target
	PathMaps []PathMap
}

// Target is a named way to run a program. Commands are argument lists.
type Target struct {
	Name    string            `json:"name"`
	Command []string          `json:"command"`
	Cwd     string            `json:"cwd"`
	Env     map[string]string `json:"env"`
	Build   []string          `json:"build"`
	Ready   []string          `json:"ready"`
	Load    []string          `json:"load"`
}

// PathMap says where a path prefix that was recorded elsewhere is here.
type PathMap struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// The values of the settings that are a choice.
const (
	All     = "all"
	Drivers = "drivers"
	Auto    = "auto"
	On      = "on"
	Off     = "off"
)

// Default returns the settings that hold when nothing sets them.
func Default() Config {
	return Config{
		Enabled:              true,
		MaxRecords:           10000,
		MinDurationNS:        1000,
		CaptureStackTraces:   true,
		AggregateSimilarOps:  true,
		TrackCachePerf:       true,
		TrackMemoryBandwidth: true,
		Timeout:              10 * time.Minute,
		MaxStoreMB:           200,
		Lenses:               All,
		HintThreshold:        0.5,
		HintDiagnostics:      Auto,
	}
}

// Environment returns the variables that a run adds to linecost's own, as
// "NAME=value". Env wins over EnvFile.
func Environment(c Config) ([]string, error) {
	variables := map[string]string{}
	if c.EnvFile != "" {
		content, err := readText(c.EnvFile)
		if err != nil {
			return nil, fmt.Errorf("cannot read env_file: %w; create it, or correct the setting", err)
		}
		if variables, err = godotenv.UnmarshalBytes(content); err != nil {
			// The parser's message quotes the file, which may hold secrets.
			return nil, fmt.Errorf("env_file %s is malformed; each line must be NAME=value", c.EnvFile)
		}
	}
	maps.Copy(variables, c.Env)
	var list []string
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		list = append(list, name+"="+variables[name])
	}
	return list, nil
}
