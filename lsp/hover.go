package lsp

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"linecost/analysis"
	"linecost/internal/annotate"
	"linecost/internal/model"
	"linecost/internal/units"
)

const maxCallees = 5

func (s *server) hover(ctx context.Context, params *protocol.HoverParams) (any, error) {
	snap, err := s.snapshot(ctx, params.TextDocument.URI)
	if snap == nil {
		return nil, err
	}
	number := int(params.Position.Line) + 1
	card := &hoverCard{markdown: s.client.markdown}
	var results []*annotate.Result
	if summary := snap.view.Summaries[number]; summary != nil && summary.Result != nil {
		card.heading("linecost: " + summary.Label())
		results = append(results, summary.Result)
	}
	if line := snap.view.At(number); line != nil {
		if line.Cost != nil {
			card.cost(line.Cost)
			results = []*annotate.Result{line.Cost.Result}
		}
		if line.Coverage.State() != "" {
			card.coverage(line.Coverage)
		}
	}
	for _, result := range results {
		card.notes(result)
	}
	if len(card.blocks) == 0 {
		return nil, nil
	}
	content := &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: strings.Join(card.blocks, "\n\n")}
	if card.markdown {
		content.Kind = protocol.MarkupKindMarkdown
	}
	return &protocol.Hover{Contents: content}, nil
}

// hoverCard builds a hover. Everything goes through text, so nothing in a name
// can become a link, an image or HTML.
type hoverCard struct {
	markdown bool
	blocks   []string
}

// markdownSyntax matches what could start inline markup, or a bare link.
var markdownSyntax = regexp.MustCompile("[\\\\`*_\\[\\]<>&|~$@]|://|www\\.")

func (c *hoverCard) text(text string) string {
	text = units.Printable(strings.ReplaceAll(text, "\n", " "))
	if !c.markdown {
		return text
	}
	return markdownSyntax.ReplaceAllStringFunc(text, func(syntax string) string {
		return syntax[:len(syntax)-1] + `\` + syntax[len(syntax)-1:]
	})
}

func (c *hoverCard) heading(text string) {
	if text = c.text(text); c.markdown {
		text = "**" + text + "**"
	}
	c.blocks = append(c.blocks, text)
}

func (c *hoverCard) paragraph(text string) { c.blocks = append(c.blocks, c.text(text)) }

// list is used in place of a table, which terminal editors do not lay out.
func (c *hoverCard) list(items []string) {
	for i, item := range items {
		items[i] = "- " + c.text(item)
	}
	c.blocks = append(c.blocks, strings.Join(items, "\n"))
}

func (c *hoverCard) cost(cell *annotate.Cell) {
	result, row := cell.Result, cell.Row
	c.heading(fmt.Sprintf("linecost: %s via %s", result.Mode, result.Provenance.Via))
	var items []string
	for i, metric := range result.Table.Metrics {
		if row.Total[i] != 0 || i == cell.Metric {
			items = append(items, fmt.Sprintf("%s: %s (%s)", metric.Name, describe(cell, i), cell.Basis(i)))
		}
	}
	c.list(items)
	if cell.Outdated {
		c.paragraph("This line has been edited since.")
	}
	if row.Basis == string(model.Sampled) {
		c.paragraph("This line is too fast for a probe, so its time is CPU time from samples. Its hits are exact.")
	} else if row.Swamped {
		c.paragraph("This line takes about as long as the probe that timed it, so its time is rough. Its hits are exact.")
	}
	c.callees(result, row)
}

func describe(cell *annotate.Cell, m int) string {
	metric, row := cell.Result.Table.Metrics[m], cell.Row
	format := func(value int64) string {
		if metric.Unit == model.Count {
			return units.Exact(value)
		}
		return units.Value(value, metric.Unit)
	}
	parts := []string{format(row.Total[m])}
	if row.Self[m] != row.Total[m] {
		parts = append(parts, format(row.Self[m])+" of it its own")
	}
	if hits := cell.Result.Value(row.Cost, model.Hits); m == cell.Metric && !metric.SelfOnly {
		parts = append(parts, units.Percent(cell.Share)+" of "+cmp.Or(row.Function, "the run"))
		if hits > 1 && row.Total[m] >= hits {
			parts = append(parts, format(row.Total[m]/hits)+" a hit")
		}
	}
	return strings.Join(parts, ", ")
}

func (c *hoverCard) callees(result *annotate.Result, row *analysis.Line) {
	callees := analysis.Callees(result.Session, row.File, row.Line)
	if len(callees) == 0 {
		return
	}
	// Stacks may lack the default metric, as when probes measured the time.
	m := slices.IndexFunc(callees[0].Total, func(total int64) bool { return total != 0 })
	if m < 0 {
		return
	}
	metric := result.Table.Metrics[m]
	var items []string
	for _, callee := range callees[:min(len(callees), maxCallees)] {
		items = append(items, result.FunctionName(callee.Package, callee.Name, callee.File)+": "+units.Value(callee.Total[m], metric.Unit))
	}
	c.paragraph(fmt.Sprintf("Costliest callees (%s, %s):", metric.Name, metric.Basis))
	c.list(items)
}

func (c *hoverCard) coverage(cell *annotate.Cell) {
	ran := "ran " + units.Plural(cell.Result.Value(cell.Row.Cost, model.Hits), "time")
	switch cell.State() {
	case analysis.Missed:
		ran = "never ran"
	case analysis.Partial:
		ran += ", but part of it never did"
	}
	c.heading("linecost: coverage via " + cell.Result.Provenance.Via)
	c.paragraph("This line " + ran + ".")
}

func (c *hoverCard) notes(result *annotate.Result) {
	if result.Failure != "" {
		c.paragraph("Run " + string(result.Status) + ": " + result.Failure)
	}
	for _, warning := range result.Warnings {
		c.paragraph("Note: " + warning)
	}
}
