package main

import (
	"github.com/spf13/cobra"

	"linecost/internal/report"
	"linecost/profiling"
)

func sessionsCommand() *cobra.Command {
	var options common
	cmd := &cobra.Command{
		Use:   "sessions",
		Short: "List this workspace's sessions, newest first",
		Args:  exactly(0),
		RunE: func(*cobra.Command, []string) error {
			root := workspaceRoot()
			engine, err := profiling.New(profiling.Options{Root: root})
			if err != nil {
				return err
			}
			infos, err := engine.Sessions()
			if err != nil {
				return err
			}
			return options.print(report.NewSessions(root, infos), func(p *report.Printer) error {
				p.Sessions(infos)
				return nil
			})
		},
	}
	options.register(cmd)
	return cmd
}
