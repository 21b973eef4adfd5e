// Package process runs a child and all that it starts as one group, and ends
// the group when the child ends or the context does.
package process

import (
	"context"
	"io"
	"os"
	"os/exec"
	"time"
)

// gracePeriod is how long a program has to exit once it is interrupted.
const gracePeriod = time.Second

// Command is a program and its arguments. No shell is involved.
type Command struct {
	Path string
	Args []string
	Dir  string
	// Env is added to linecost's own environment.
	Env   []string
	Stdin *os.File
	// Without a Stderr, Stdout takes both, in the order that they were written.
	Stdout, Stderr io.Writer
	// BeforeInterrupt, if set, runs before the group is interrupted, to let the
	// program save what it recorded. exited is closed if the program ends.
	BeforeInterrupt func(exited <-chan struct{})
}

// Result says how a command ended.
type Result struct {
	Duration time.Duration
	// Err is nil for exit status 0, and otherwise describes the status or signal.
	Err error
	// Interrupted is true if the context ended first.
	Interrupted bool
}

// OK reports whether the command ran to its end and succeeded.
func (r Result) OK() bool { return r.Err == nil && !r.Interrupted }

// Run runs a command to its end. The error is for one that could not start.
func Run(ctx context.Context, command Command) (Result, error) {
	select {
	case <-ctx.Done():
		return Result{Interrupted: true}, nil
	default:
	}
	cmd := exec.Command(command.Path, command.Args...)
	cmd.Dir = command.Dir
	cmd.Env = append(cmd.Environ(), command.Env...)
	if command.Stdin != nil {
		cmd.Stdin = command.Stdin
	}
	cmd.SysProcAttr = groupAttributes()
	for _, stream := range []struct {
		to   io.Writer
		from *io.Writer
	}{{command.Stdout, &cmd.Stdout}, {command.Stderr, &cmd.Stderr}} {
		if stream.to == nil {
			continue
		}
		p, err := newPipe(stream.to)
		if err != nil {
			return Result{}, err
		}
		defer p.drain()
		*stream.from = p.write
	}
	if command.Stderr == nil {
		cmd.Stderr = cmd.Stdout
	}

	started := time.Now()
	if err := cmd.Start(); err != nil {
		return Result{}, err
	}
	var result Result
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		result.Err = cmd.Wait()
		result.Duration = time.Since(started)
	}()

	interrupted := false
	select {
	case <-exited:
	case <-ctx.Done():
		interrupted = true
		interrupt(cmd.Process, command.BeforeInterrupt, exited)
	}
	killGroup(cmd.Process)
	<-exited
	result.Interrupted = interrupted
	return result, nil
}

func interrupt(process *os.Process, before func(<-chan struct{}), exited <-chan struct{}) {
	if before != nil {
		before(exited)
	}
	interruptGroup(process)
	select {
	case <-exited:
	case <-time.After(gracePeriod):
	}
}
