package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"linecost/internal/annotate"
	"linecost/internal/config"
	"linecost/internal/report"
	"linecost/internal/source"
	"linecost/internal/units"
	"linecost/internal/workspace"
	"linecost/profiling"
)

// common holds the flags that every command with results has.
type common struct {
	json bool
	set  []string
}

func (c *common) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&c.json, "json", false, "print JSON")
}

func (c *common) registerSettings(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&c.set, "set", nil, "override a setting, as `KEY=VALUE`")
	complete(cmd, "set", func([]string) []string {
		keys := config.Keys()
		for i := range keys {
			keys[i] += "="
		}
		return keys
	}, cobra.ShellCompDirectiveNoSpace)
}

func workspaceRoot() string { return config.Root(source.Canonical(".")) }

func openWorkspace() (*workspace.Workspace, error) { return workspace.Open(workspaceRoot()) }

// openSession loads the session that an optional argument names.
func openSession(args []string) (*annotate.Result, error) {
	w, err := openWorkspace()
	if err != nil {
		return nil, err
	}
	return w.Result(append(args, "")[0])
}

// load returns the settings for a file or folder, with every problem in them.
func (c *common) load(root, target string) (config.Config, []config.Problem, error) {
	var layers []config.Layer
	for _, assignment := range c.set {
		layer, err := config.FlagLayer(assignment, source.Canonical("."))
		if err != nil {
			return config.Config{}, nil, err
		}
		layers = append(layers, layer)
	}
	dir := source.FolderOf(source.Canonical(target))
	if !source.Within(root, dir) {
		root = config.Root(dir)
	}
	settings, problems := config.Load(root, dir, layers...)
	return settings, problems, nil
}

// engine returns the workspace's engine and a target's settings, and refuses to
// go on with a faulty setting.
func (c *common) engine(target string) (*profiling.Engine, config.Config, error) {
	root := workspaceRoot()
	settings, problems, err := c.load(root, target)
	if err != nil {
		return nil, settings, err
	}
	for _, problem := range problems {
		if problem.Harmless {
			fmt.Fprintln(os.Stderr, "linecost:", units.Printable(problem.Error()))
		}
	}
	if err := config.Fatal(problems); err != nil {
		return nil, settings, err
	}
	engine, err := profiling.New(profiling.Options{Root: root})
	return engine, settings, err
}

// print writes a document as JSON, or else calls text.
func (c *common) print(document any, text func(*report.Printer) error) error {
	if c.json {
		return report.WriteJSON(os.Stdout, document)
	}
	printer := report.NewPrinter(os.Stdout, isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "")
	if err := text(printer); err != nil {
		return err
	}
	return printer.Flush()
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// exactly is cobra.ExactArgs with a message that says what is missing.
func exactly(count int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != count {
			return usageError(cmd)
		}
		return nil
	}
}

func usageError(cmd *cobra.Command) error { return fmt.Errorf("usage: %s", cmd.UseLine()) }
