package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"linecost/internal/annotate"
	"linecost/internal/follow"
	"linecost/internal/report"
	"linecost/internal/source"
)

func annotateCommand() *cobra.Command {
	var options common
	var session, metric string
	cmd := &cobra.Command{
		Use:   "annotate FILE",
		Short: "Print a file as it is now, with each line's results",
		Long: "Results follow their lines through any edits since the run. Without --session, each\n" +
			"function shows its newest results, as in the editor.",
		Args: exactly(1),
		RunE: func(_ *cobra.Command, args []string) error {
			path := source.Canonical(args[0])
			content, err := os.ReadFile(path)
			if err != nil {
				return fmt.Errorf("%w; name a source file", err)
			}
			now := follow.NewVersion(path, source.NewText(string(content)))
			view, file, err := viewOf(path, now, session, metric)
			if err != nil {
				return err
			}
			document := struct {
				SchemaVersion int                 `json:"schema_version"`
				File          string              `json:"file"`
				Lines         []report.Annotation `json:"lines"`
			}{report.SchemaVersion, file, report.Annotations(view, 1)}
			return options.print(document, func(p *report.Printer) error {
				p.Annotated(file, now, view)
				return nil
			})
		},
	}
	options.register(cmd)
	cmd.Flags().StringVar(&session, "session", "", "show only this `SESSION`: an id, a name, or last")
	cmd.Flags().StringVar(&metric, "metric", "", "the `METRIC` to show (default: the session's)")
	complete(cmd, "session", sessionNames, 0)
	return cmd
}

func viewOf(path string, now follow.Version, session, metric string) (view *annotate.View, file string, err error) {
	w, err := openWorkspace()
	if err != nil {
		return nil, "", err
	}
	result, err := w.Result(session)
	if err != nil {
		return nil, "", err
	}
	if err := w.Select(session, metric); err != nil {
		return nil, "", err
	}
	file = source.Portable(w.Root, path)
	if session == "" {
		view = w.View(path, now, 0)
	}
	// Results that were cleared from the editor are still there for the asking.
	if view == nil || len(view.Lines) == 0 {
		view = annotate.File([]*annotate.Result{result}, file, now, annotate.Options{Metric: metric, Latest: result})
	}
	if len(view.Lines) == 0 && len(view.Findings) == 0 {
		fmt.Fprintf(os.Stderr, "linecost: there are no results for %q as it is now; `linecost report` shows what the session has\n", file)
	}
	return view, file, nil
}
