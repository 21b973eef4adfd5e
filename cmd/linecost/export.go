package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"linecost/internal/annotate"
	"linecost/internal/format/session"
	"linecost/internal/model"
	"linecost/internal/report/page"
)

var exporters = map[string]func(io.Writer, *annotate.Result) error{
	"html": page.Write,
	"session": func(w io.Writer, result *annotate.Result) error {
		return session.Write(w, model.Unseal(result.Session))
	},
}

func exportCommand() *cobra.Command {
	var format, output string
	formats := slices.Sorted(maps.Keys(exporters))
	cmd := &cobra.Command{
		Use:   "export [SESSION] --format F [-o FILE]",
		Short: "Write a session as a web page, or as a file for another machine",
		Long: "html is a single page with a flame graph, tables and annotated source. session is a file\n" +
			"for `linecost import`. Both hold the text of the source files that the run touched.",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeSession,
		RunE: func(_ *cobra.Command, args []string) error {
			export, known := exporters[strings.ToLower(format)]
			if !known {
				return fmt.Errorf("--format must be one of %s", strings.Join(formats, ", "))
			}
			toStdout := output == "" || output == "-"
			if toStdout && isTerminal(os.Stdout) {
				return errors.New("that is not for a terminal; name a file with -o")
			}
			result, err := openSession(args)
			if err != nil {
				return err
			}
			// An existing file is touched only once there is something to put in it.
			var content bytes.Buffer
			if err := export(&content, result); err != nil {
				return err
			}
			if toStdout {
				_, err = content.WriteTo(os.Stdout)
				return err
			}
			return os.WriteFile(output, content.Bytes(), 0o666)
		},
	}
	cmd.Flags().StringVar(&format, "format", "", "one of "+strings.Join(formats, ", "))
	cmd.Flags().StringVarP(&output, "output", "o", "", "the `FILE` to write (default: standard output)")
	complete(cmd, "format", func([]string) []string { return formats }, 0)
	return cmd
}
