// Package profiling runs programs under a profiler and keeps the results.
//
// An [Engine] serves one workspace. It never writes inside it: builds happen in
// a temporary folder, and sessions are stored in the user's state folder.
// Package analysis turns a [Session] into lines and functions.
package profiling

import (
	"linecost/internal/config"
	"linecost/internal/model"
)

// Session is the result of one run. It does not change, and is safe to share.
type Session = model.Session

// Config holds the settings. Start from [DefaultConfig].
type Config = config.Config

// DefaultConfig returns the settings that hold when nothing sets them.
func DefaultConfig() Config { return config.Default() }

// Mode is a kind of profile.
type Mode = model.Mode

// The modes. Not every language has every one: see [Engine.Modes].
const (
	ModeStatement            = model.ModeStatement
	ModeTimeFlame            = model.ModeTimeFlame
	ModeCoverage             = model.ModeCoverage
	ModeHeapSummaryAllocated = model.ModeHeapSummaryAllocated
	ModeHeapFlameAllocated   = model.ModeHeapFlameAllocated
	ModeHeapAllocated        = model.ModeHeapAllocated
	ModeHeapSummaryRetained  = model.ModeHeapSummaryRetained
	ModeHeapFlameRetained    = model.ModeHeapFlameRetained
	ModeHeapRetained         = model.ModeHeapRetained
	ModeBytecode             = model.ModeBytecode
	ModeBytecodePairs        = model.ModeBytecodePairs
	ModeTypecheck            = model.ModeTypecheck
	ModeNone                 = model.ModeNone
	ModeCachegrind           = model.ModeCachegrind
	ModeCallgrind            = model.ModeCallgrind
	ModeTimeline             = model.ModeTimeline
	ModeContention           = model.ModeContention
	ModeJIT                  = model.ModeJIT
)

// ParseMode reads a mode's name, in any letter case.
func ParseMode(name string) (Mode, error) { return model.ParseMode(name) }
