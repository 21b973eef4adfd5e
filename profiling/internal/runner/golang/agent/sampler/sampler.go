//go:build go1.23

// Package sampler takes CPU samples of the program that imports it. It saves
// them every second, so that a crash loses at most the last second's.
package sampler

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"strconv"
	"sync"
	"time"

	"linecost/profiling/internal/runner/golang/agent/layout"
	"linecost/profiling/internal/runner/golang/agent/linked"
)

const (
	// rate is more than many kernels deliver. That is why each chunk carries the
	// CPU time that it really stands for.
	rate        = 1000
	chunkLength = time.Second
	pollEvery   = 50 * time.Millisecond
)

type recorder struct {
	dir string

	mu       sync.Mutex
	running  bool
	chunk    int
	started  time.Time
	startCPU int64
	samples  bytes.Buffer
}

func init() {
	dir := os.Getenv(layout.SamplesVariable)
	if dir == "" {
		return
	}
	// A child process would overwrite the parent's chunks.
	_ = os.Unsetenv(layout.SamplesVariable)
	_ = os.WriteFile(filepath.Join(dir, layout.Startup), strconv.AppendInt(nil, cpuTime(), 10), 0o600)
	r := &recorder{dir: dir}
	r.start()
	linked.SaveSamples = func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.save()
	}
	time.AfterFunc(pollEvery, r.poll)
}

func (r *recorder) poll() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, err := os.Stat(filepath.Join(r.dir, layout.FlushRequest)); err == nil {
		r.save()
		_ = os.WriteFile(filepath.Join(r.dir, layout.FlushDone), nil, 0o600)
		return
	}
	if r.running && time.Since(r.started) >= chunkLength {
		r.save()
		r.start()
	}
	time.AfterFunc(pollEvery, r.poll)
}

func (r *recorder) start() {
	r.samples.Reset()
	// This is the only way to choose a rate (go.dev/issue/42502). It makes the
	// runtime print a complaint, which linecost leaves out of the output.
	runtime.SetCPUProfileRate(rate)
	r.running = pprof.StartCPUProfile(&r.samples) == nil
	r.started, r.startCPU = time.Now(), cpuTime()
}

// save ignores errors: there is nobody here to tell, and linecost reports missing samples.
func (r *recorder) save() {
	if !r.running {
		return
	}
	r.running = false
	used := cpuTime() - r.startCPU
	pprof.StopCPUProfile()
	r.chunk++
	path := filepath.Join(r.dir, strconv.Itoa(r.chunk)+"-"+strconv.FormatInt(used, 10))
	if os.WriteFile(path, r.samples.Bytes(), 0o600) == nil {
		_ = os.Rename(path, path+layout.ChunkSuffix)
	}
}
