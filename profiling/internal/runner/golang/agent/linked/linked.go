//go:build go1.23

// Package linked reaches the parts of the Go runtime that the agent needs. A
// program that imports it must be linked with -checklinkname=0.
package linked

import (
	_ "unsafe" // For go:linkname.
)

// Now returns the monotonic clock without importing time, which may be the
// package that is being profiled.
//
//go:linkname Now runtime.nanotime
func Now() int64

// GoroutineID identifies the calling goroutine. The runtime sets it.
//
//go:linkname GoroutineID internal/runtime/exithook.Goid
var GoroutineID func() uint64

// These run when main returns or os.Exit is called. Clocks stop first, so that
// no statement is charged for saving samples.
var (
	StopClocks  = func() {}
	SaveSamples = func() {}
)

// exitHook mirrors internal/runtime/exithook.Hook.
type exitHook struct {
	run       func()
	onFailure bool
}

//go:linkname addExitHook internal/runtime/exithook.Add
func addExitHook(exitHook)

func init() {
	addExitHook(exitHook{onFailure: true, run: func() {
		StopClocks()
		SaveSamples()
	}})
}
