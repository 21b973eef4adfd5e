package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"linecost/lsp"
)

func serveCommand() *cobra.Command {
	var logPath string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the language server on standard input and output",
		Args:  exactly(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			options := lsp.Options{Version: buildVersion(), Log: os.Stderr}
			if logPath != "" {
				file, err := os.OpenFile(logPath, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
				if err != nil {
					return fmt.Errorf("cannot open the log: %w", err)
				}
				defer file.Close()
				options.Log, options.Verbose = file, true
			}
			err := lsp.Serve(cmd.Context(), os.Stdin, os.Stdout, options)
			if errors.Is(err, lsp.ErrExitWithoutShutdown) {
				return exitStatus(exitFailed)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&logPath, "log", "", "log every request and run to `FILE` (default: only errors, to standard error)")
	cmd.Flags().Bool("stdio", true, "the only transport; accepted because many clients pass it")
	return cmd
}
