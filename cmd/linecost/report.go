package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"linecost/internal/annotate"
	"linecost/internal/report"
)

// defaultRows is how many rows a table has unless -n says.
const defaultRows = 20

var errNegativeLimit = errors.New("-n must be a number of rows, or 0 for all")

func reportCommand() *cobra.Command {
	var options common
	var by string
	var asked report.Selection
	cmd := &cobra.Command{
		Use:               "report [SESSION]",
		Short:             "List a session's costliest lines or functions",
		Long:              "SESSION is an id, a name given with `run --name`, or last (the default).",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeSession,
		RunE: func(cmd *cobra.Command, args []string) error {
			if by != "line" && by != "function" {
				return fmt.Errorf("--by must be line or function, not %q", by)
			}
			selection, err := options.selection(cmd, asked)
			if err != nil {
				return err
			}
			result, err := openSession(args)
			if err != nil {
				return err
			}
			return options.printTable(result, by == "function", selection)
		},
	}
	options.register(cmd)
	registerLimit(cmd, &asked.Limit)
	cmd.Flags().StringVar(&by, "by", "line", "what a row is: line or function")
	cmd.Flags().StringVar(&asked.Sort, "sort", "", "the `METRIC` to show and sort by (default: the session's)")
	complete(cmd, "by", func([]string) []string { return []string{"line", "function"} }, 0)
	return cmd
}

func registerLimit(cmd *cobra.Command, limit *int) {
	cmd.Flags().IntVarP(limit, "limit", "n", 0, fmt.Sprintf("the most rows, or 0 for all (default %d; all with --json)", defaultRows))
}

// selection checks -n and gives it its default.
func (c *common) selection(cmd *cobra.Command, asked report.Selection) (report.Selection, error) {
	if asked.Limit < 0 {
		return asked, errNegativeLimit
	}
	if !cmd.Flags().Changed("limit") && !c.json {
		asked.Limit = defaultRows
	}
	return asked, nil
}

func (c *common) printTable(result *annotate.Result, byFunction bool, selection report.Selection) error {
	document, err := report.NewDocument(result, selection)
	if err != nil {
		return err
	}
	return c.print(document, func(p *report.Printer) error { return p.Table(result, byFunction, selection) })
}
