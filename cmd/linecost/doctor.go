package main

import (
	"slices"

	"github.com/spf13/cobra"

	"linecost/internal/report"
	"linecost/profiling"
)

func doctorCommand() *cobra.Command {
	var options common
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the settings, the session store and each language's tools",
		Long:  "It runs none of your code, and nothing that linecost.toml names. The exit status is 2 if it finds a problem.",
		Args:  exactly(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			root := workspaceRoot()
			engine, err := profiling.New(profiling.Options{Root: root})
			if err != nil {
				return err
			}
			_, problems, err := options.load(root, ".")
			if err != nil {
				return err
			}
			checks := []profiling.Check{{Name: "workspace", OK: true, Detail: root}}
			for _, problem := range problems {
				checks = append(checks, profiling.Check{Name: "settings", OK: problem.Harmless, Detail: problem.Error()})
			}
			checks = append(checks, engine.Doctor(cmd.Context())...)
			document := struct {
				SchemaVersion int               `json:"schema_version"`
				Version       string            `json:"version"`
				Checks        []profiling.Check `json:"checks"`
			}{report.SchemaVersion, buildVersion(), checks}
			err = options.print(document, func(p *report.Printer) error {
				p.Checks(checks)
				return nil
			})
			if err == nil && slices.ContainsFunc(checks, func(c profiling.Check) bool { return !c.OK }) {
				return exitStatus(exitUsage)
			}
			return err
		},
	}
	options.register(cmd)
	options.registerSettings(cmd)
	return cmd
}
