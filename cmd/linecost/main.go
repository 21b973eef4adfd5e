// Command linecost shows what each line of a program cost, in the terminal or,
// as a language server, in an editor.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"linecost/internal/units"
)

// The exit statuses.
const (
	exitOK        = 0
	exitFailed    = 1
	exitUsage     = 2
	exitCancelled = 130
)

// version is set when a release is linked.
var version string

// exitStatus ends a command whose output has already said why.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() { os.Exit(execute()) }

func execute() int {
	// Signals stay caught to the end, so that a second Ctrl-C cannot cut the
	// clean-up short. SIGPIPE is among them because it would end linecost at once.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	err := newRootCommand().ExecuteContext(ctx)
	status, hasStatus := errors.AsType[exitStatus](err)
	switch {
	case hasStatus:
		return int(status)
	case ctx.Err() != nil:
		return exitCancelled
	case err == nil || errors.Is(err, syscall.EPIPE):
		return exitOK
	}
	fmt.Fprintln(os.Stderr, "linecost:", units.PrintableLines(err.Error()))
	return exitUsage
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "linecost",
		Short: "Show what each line of a program cost",
		Long: "linecost runs your code under a profiler and shows what each line cost, beside that line.\n\n" +
			"Exit status: 0 done; 1 the program failed or timed out; 2 bad usage, a refused run,\n" +
			"unreadable input or a missing tool; 130 cancelled.",
		Version:       buildVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(runCommand(), reportCommand(), annotateCommand(), driversCommand(), sessionsCommand(),
		importCommand(), exportCommand(), doctorCommand(), serveCommand())
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok && info.Main.Version != "(devel)" && info.Main.Version != "" {
		return info.Main.Version
	}
	if version == "" {
		return "devel"
	}
	return version
}
