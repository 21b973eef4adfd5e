// Package runner defines what the engine needs from a language. A runner turns
// a job into a profile. It does not store, queue or present anything, and it
// writes only in the job's scratch folder.
package runner

import (
	"context"
	"io"
	"os"

	"linecost/internal/config"
	"linecost/internal/model"
	"linecost/internal/source"
)

// Runner profiles one language.
type Runner interface {
	// Language returns the language's name.
	Language() string
	// Modes lists the modes that the runner has.
	Modes() []model.Mode
	// SourceFiles returns the runner's files that a target stands for: the file
	// itself, or those of a folder. It is empty if the target is not this runner's.
	SourceFiles(target string) []string
	// Drivers lists what reaches the job's function, best first. It runs none of the user's code.
	Drivers(ctx context.Context, job *Job) ([]Driver, error)
	// FindDriver resolves a driver's name or Ref.
	FindDriver(ctx context.Context, job *Job, ref string) (Driver, error)
	// Run profiles the job. A program that fails, or is ended through ctx, still
	// gives a profile; an error means that nothing could be started.
	Run(ctx context.Context, job *Job) (*model.Profile, error)
	// Doctor checks the outside tools that the runner needs.
	Doctor(ctx context.Context) []Check
}

// Job is one request, with its names resolved. Paths are canonical.
type Job struct {
	Root   string
	Target string
	Mode   model.Mode
	// Function is nil when the whole target is profiled.
	Function *Function
	// Driver is nil when the runner is to run the target in its usual way.
	Driver *Driver
	// MayRunProgram is true if naming the target counts as naming its program.
	MayRunProgram bool
	Args          []string
	// Dir and Stdin are for programs. Tests run as their own tool would run them.
	Dir   string
	Stdin *os.File

	Config config.Config
	// Env is what the settings add to the environment.
	Env     []string
	Sources *Sources
	// Scratch is an empty folder that is removed after the job.
	Scratch string

	// Output takes what the program prints.
	Output io.Writer
	// Progress announces a step.
	Progress func(step string)
	// Preview delivers a complete result that the runner goes on to refine. If
	// the refinement is cut short, the runner returns an equal profile.
	Preview func(*model.Profile)
}

// Function is the function to profile.
type Function struct {
	source.Function
	File string
}

// Driver is something that can be run to reach a function.
type Driver struct {
	Name string
	// Ref selects this driver from the job's target: Name, with its folder if
	// that is another.
	Ref  string
	Kind source.Kind
	File string
	Line int
	// Rank orders drivers, highest first. One that outranks all others is a clear best.
	Rank int
	// Reason says how it reaches the function.
	Reason string
	// Excluded is true if exclude_tests matches it: it runs only when named.
	Excluded bool
	// Group is true for a driver that stands for all the tests beside File.
	Group bool
}

// Check is one line of `linecost doctor`.
type Check struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	// Remedy says what to do if the check failed.
	Remedy string `json:"remedy,omitempty"`
}
