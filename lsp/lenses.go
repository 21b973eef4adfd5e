package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"linecost/internal/config"
	"linecost/internal/source"
)

func (s *server) codeLens(ctx context.Context, params *protocol.CodeLensParams) (any, error) {
	lenses := []protocol.CodeLens{}
	snap, err := s.snapshot(ctx, params.TextDocument.URI)
	if snap == nil || snap.settings.Lenses == config.Off || len(snap.modes()) == 0 {
		return lenses, err
	}
	add := func(line int, offers []offer) {
		start, _ := snap.text.CodeColumns(line)
		for i, o := range offers {
			// Neovim orders a row by where each lens starts, and shuffles ties.
			at := s.codeRange(snap.text, line)
			at.Start = s.position(snap.text, line, start+i)
			lenses = append(lenses, protocol.CodeLens{Range: at, Command: newCommand(o.title, o.command, o.args)})
		}
	}
	outline := snap.parsed().Outline
	add(max(outline.HeaderLine, 1), s.fileOffers(snap))
	for _, function := range outline.Functions {
		if snap.deservesLens(function) || s.runs.running(snap.path, function.Name) != nil {
			add(function.Line, append(s.rowOffers(snap, function), offer{"more…", commandMore, snap.about(function)}))
		}
	}
	return lenses, nil
}

func (snap *snapshot) deservesLens(function source.Function) bool {
	summary := snap.view.Summaries[function.Line]
	profiled := summary != nil && summary.Result != nil
	return function.Kind != source.Ordinary || profiled || (snap.settings.Lenses == config.All && function.Statements > 1)
}

// actionKind keeps these actions out of the light bulb for quick fixes, and out
// of what editors apply on save.
const actionKind protocol.CodeActionKind = "linecost"

func (s *server) codeAction(ctx context.Context, params *protocol.CodeActionParams) (any, error) {
	actions := []protocol.CodeAction{}
	s.documents.touch(params.TextDocument.URI)
	if only := params.Context.Only; len(only) > 0 && !slices.Contains(only, actionKind) && !slices.Contains(only, "") {
		return actions, nil
	}
	snap, err := s.snapshot(ctx, params.TextDocument.URI)
	if snap == nil || len(snap.modes()) == 0 {
		return actions, err
	}
	var offers []offer
	function := snap.functionAround(int(params.Range.Start.Line) + 1)
	if function.Name != "" {
		offers = s.rowOffers(snap, function)
	}
	for _, o := range slices.Concat(offers, s.fileOffers(snap), snap.furtherOffers(function)) {
		actions = append(actions, protocol.CodeAction{Title: o.title, Kind: new(actionKind), Command: newCommand(o.title, o.command, o.args)})
	}
	return actions, nil
}
