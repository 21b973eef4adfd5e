package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"linecost/internal/report"
)

// defaultRows is how many rows a table has unless -n says.
const defaultRows = 20

var errNegativeLimit = errors.New("-n must be a number of rows, or 0 for all")

func reportCommand() *cobra.Command {
	var options common
	var by string
	var selection report.Selection
	cmd := &cobra.Command{
		Use:   "report [SESSION]",
		Short: "List a session's costliest lines or functions",
		Long:  "SESSION is an id, a name given with `run --name`, or last (the default).",
		Args:  cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return sessionNames(nil), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if by != "line" && by != "function" {
				return fmt.Errorf("--by must be line or function, not %q", by)
			}
			if selection.Limit < 0 {
				return errNegativeLimit
			}
			if !cmd.Flags().Changed("limit") && !options.json {
				selection.Limit = defaultRows
			}
			w, err := openWorkspace()
			if err != nil {
				return err
			}
			result, err := w.Result(append(args, "")[0])
			if err != nil {
				return err
			}
			document, err := report.NewDocument(result, selection)
			if err != nil {
				return err
			}
			return options.print(document, func(p *report.Printer) error { return p.Table(result, by == "function", selection) })
		},
	}
	options.register(cmd)
	cmd.Flags().StringVar(&by, "by", "line", "what a row is: line or function")
	cmd.Flags().StringVar(&selection.Sort, "sort", "", "the `METRIC` to show and sort by (default: the session's)")
	cmd.Flags().IntVarP(&selection.Limit, "limit", "n", 0, fmt.Sprintf("the most rows, or 0 for all (default %d; all with --json)", defaultRows))
	complete(cmd, "by", func([]string) []string { return []string{"line", "function"} }, 0)
	return cmd
}
