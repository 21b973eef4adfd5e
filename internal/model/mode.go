package model

import (
	"fmt"
	"slices"
	"strings"
)

// Mode is a kind of profile.
type Mode string

// The modes. The first thirteen are spelled as starlark-rust spells them.
const (
	ModeStatement            Mode = "statement"
	ModeTimeFlame            Mode = "time-flame"
	ModeCoverage             Mode = "coverage"
	ModeHeapSummaryAllocated Mode = "heap-summary-allocated"
	ModeHeapFlameAllocated   Mode = "heap-flame-allocated"
	ModeHeapAllocated        Mode = "heap-allocated"
	ModeHeapSummaryRetained  Mode = "heap-summary-retained"
	ModeHeapFlameRetained    Mode = "heap-flame-retained"
	ModeHeapRetained         Mode = "heap-retained"
	ModeBytecode             Mode = "bytecode"
	ModeBytecodePairs        Mode = "bytecode-pairs"
	ModeTypecheck            Mode = "typecheck"
	ModeNone                 Mode = "none"
	ModeCachegrind           Mode = "cachegrind"
	ModeCallgrind            Mode = "callgrind"
	ModeTimeline             Mode = "timeline"
	ModeContention           Mode = "contention"
	ModeJIT                  Mode = "jit"
)

// Modes lists every mode, whether or not a given language has it.
func Modes() []Mode {
	return []Mode{
		ModeStatement, ModeTimeFlame, ModeCoverage,
		ModeHeapSummaryAllocated, ModeHeapFlameAllocated, ModeHeapAllocated,
		ModeHeapSummaryRetained, ModeHeapFlameRetained, ModeHeapRetained,
		ModeBytecode, ModeBytecodePairs, ModeTypecheck, ModeNone,
		ModeCachegrind, ModeCallgrind, ModeTimeline, ModeContention, ModeJIT,
	}
}

// ParseMode reads a mode's name, in any letter case.
func ParseMode(name string) (Mode, error) {
	mode := Mode(strings.ToLower(name))
	if !slices.Contains(Modes(), mode) {
		return "", fmt.Errorf("unknown mode %q; the modes are %s", name, JoinModes(Modes()))
	}
	return mode, nil
}

// JoinModes lists modes for a message.
func JoinModes(modes []Mode) string {
	names := make([]string, len(modes))
	for i, mode := range modes {
		names[i] = mode.String()
	}
	return strings.Join(names, ", ")
}

// String returns the name that ParseMode reads.
func (m Mode) String() string { return string(m) }

// RequiresFrozenModule reports whether the mode measures what survives once a
// Starlark module is frozen, and so needs evaluation to finish.
func (m Mode) RequiresFrozenModule() bool {
	return m == ModeHeapSummaryRetained || m == ModeHeapFlameRetained || m == ModeHeapRetained
}

// NeedsStacks reports whether the mode's result is a flame graph.
func (m Mode) NeedsStacks() bool {
	switch m {
	case ModeTimeFlame, ModeHeapFlameAllocated, ModeHeapAllocated, ModeHeapFlameRetained, ModeHeapRetained:
		return true
	default:
		return false
	}
}
