package main

import (
	"github.com/spf13/cobra"

	"linecost/internal/annotate"
	"linecost/internal/report"
	"linecost/profiling"
)

func importCommand() *cobra.Command {
	var options common
	var request profiling.Import
	var limit int
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Open a session file from another machine, and show it on this source",
		Long:  "FILE is what `linecost export --format session` wrote. It becomes the newest session.",
		Args:  exactly(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			engine, settings, err := options.engine(".")
			if err != nil {
				return err
			}
			selection, err := options.selection(cmd, report.Selection{Limit: limit})
			if err != nil {
				return err
			}
			request.Path, request.Config = args[0], &settings
			session, err := engine.Import(request)
			if err != nil {
				return err
			}
			return options.printTable(annotate.NewResult(session), false, selection)
		},
	}
	options.register(cmd)
	options.registerSettings(cmd)
	registerLimit(cmd, &limit)
	cmd.Flags().StringVar(&request.Name, "name", "", "keep the session under this `NAME`, and never prune it")
	return cmd
}
