package lsp

import (
	"context"
	"strings"

	"go.lsp.dev/protocol"

	"linecost/analysis"
	"linecost/internal/annotate"
)

func (s *server) inlayHint(ctx context.Context, params *protocol.InlayHintParams) (any, error) {
	hints := []protocol.InlayHint{}
	snap, err := s.snapshot(ctx, params.TextDocument.URI)
	if snap == nil {
		return hints, err
	}
	for _, line := range snap.view.Lines {
		label := s.hintLabel(line)
		if label == "" || line.Line-1 < int(params.Range.Start.Line) || line.Line-1 > int(params.Range.End.Line) {
			continue
		}
		end := s.position(snap.text, line.Line, len(snap.text.Line(line.Line))+1)
		hints = append(hints, protocol.InlayHint{Position: end, Label: protocol.String(label), PaddingLeft: new(true)})
	}
	return hints, nil
}

// gapLabels say what a gutter would, for a client that has none.
var gapLabels = map[string]string{analysis.Missed: "not covered", analysis.Partial: "partly covered"}

func (s *server) hintLabel(line *annotate.Line) string {
	if s.client.drawsGutters {
		return line.Cost.Label()
	}
	return strings.TrimSpace(line.Cost.Label() + " " + gapLabels[line.Coverage.State()])
}
