package main

import (
	"errors"

	"github.com/spf13/cobra"

	"linecost/internal/report"
	"linecost/profiling"
)

func driversCommand() *cobra.Command {
	var options common
	var function string
	cmd := &cobra.Command{
		Use:   "drivers FILE --func NAME",
		Short: "List what could run a function, best first",
		Long:  "The search reads code and runs none. Pass a name from the list to `run --via`.",
		Args:  exactly(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if function == "" {
				return errors.New("name the function with --func")
			}
			engine, settings, err := options.engine(args[0])
			if err != nil {
				return err
			}
			status := newStatusLine()
			drivers, err := engine.Drivers(cmd.Context(), profiling.Request{Target: args[0], Function: function, Config: &settings, Progress: status.show})
			status.show("")
			if err != nil {
				return err
			}
			document := struct {
				SchemaVersion int                `json:"schema_version"`
				Function      string             `json:"function"`
				Drivers       []profiling.Driver `json:"drivers"`
			}{report.SchemaVersion, function, drivers}
			return options.print(document, func(p *report.Printer) error {
				p.Drivers(function, drivers)
				return nil
			})
		},
	}
	options.register(cmd)
	options.registerSettings(cmd)
	cmd.Flags().StringVar(&function, "func", "", "the function, as `NAME` or Type.Method")
	complete(cmd, "func", functionNames, 0)
	return cmd
}
