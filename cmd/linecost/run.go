package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"linecost/internal/annotate"
	"linecost/internal/model"
	"linecost/internal/report"
	"linecost/internal/source"
	"linecost/internal/units"
	"linecost/profiling"
)

type runOptions struct {
	common
	mode    string
	limit   int
	request profiling.Request
}

func runCommand() *cobra.Command {
	var options runOptions
	cmd := &cobra.Command{
		Use:   "run [flags] TARGET [-- ARGS]",
		Short: "Profile a function, package or program, and print its annotated source",
		Long: "TARGET is a source file or a package's folder. With --func, linecost finds a test,\n" +
			"benchmark or main that reaches the function, and runs that. Without it, a program\n" +
			"runs, or else the package's tests. ARGS go to the program or the test binary.",
		Example: "  linecost run --func Parse parser.go\n" +
			"  linecost run --func Cache.Get --via BenchmarkGet ./cache\n" +
			"  linecost run --mode coverage ./cache\n" +
			"  linecost run --mode time-flame ./cmd/tool -- input.txt",
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash > 1 || len(args) == 0 || (dash < 0 && len(args) > 1) {
				return usageError(cmd)
			}
			return nil
		},
		RunE: options.run,
	}
	options.register(cmd)
	options.registerSettings(cmd)
	flags := cmd.Flags()
	flags.StringVar(&options.mode, "mode", model.ModeStatement.String(), "the kind of profile; doctor lists each language's `MODE`s")
	flags.StringVar(&options.request.Function, "func", "", "the function to profile, as `NAME` or Type.Method")
	flags.StringVar(&options.request.Via, "via", "", "the test, benchmark or main that drives it, by `NAME`")
	flags.StringVar(&options.request.Name, "name", "", "keep the session under this `NAME`, and never prune it")
	flags.IntVarP(&options.limit, "limit", "n", 0, "print a table of the `N` costliest lines in place of the source")
	complete(cmd, "func", functionNames, 0)
	complete(cmd, "mode", func([]string) (names []string) {
		for _, mode := range model.Modes() {
			names = append(names, mode.String())
		}
		return names
	}, 0)
	return cmd
}

func (o *runOptions) run(cmd *cobra.Command, args []string) error {
	request := o.request
	request.Target, request.Args, request.Dir = args[0], args[1:], source.Canonical(".")
	var err error
	if request.Mode, err = profiling.ParseMode(o.mode); err != nil {
		return err
	}
	if o.limit < 0 {
		return errNegativeLimit
	}
	engine, settings, err := o.engine(request.Target)
	if err != nil {
		return err
	}
	// The program is in a session of its own, where it cannot share the terminal's input.
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		request.Stdin = os.Stdin
	}
	status := newStatusLine()
	request.Config, request.Output, request.Progress = &settings, status, status.show
	session, err := engine.Run(cmd.Context(), request)
	status.show("")
	if err != nil {
		return err
	}
	return o.printResult(annotate.NewResult(session))
}

func (o *runOptions) printResult(result *annotate.Result) error {
	selection := report.Selection{Limit: o.limit}
	document, err := report.NewDocument(result, selection)
	if err != nil {
		return err
	}
	err = o.print(document, func(p *report.Printer) error {
		if o.limit > 0 {
			return p.Table(result, false, selection)
		}
		p.Run(result)
		return nil
	})
	if result.Status != model.StatusFailed {
		return err
	}
	if o.json || !isTerminal(os.Stdout) {
		fmt.Fprintln(os.Stderr, "linecost:", units.PrintableLines(result.Failure))
	}
	return exitStatus(exitFailed)
}
