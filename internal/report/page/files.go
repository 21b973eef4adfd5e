package page

import (
	"cmp"
	"slices"
	"strings"

	"linecost/internal/annotate"
	"linecost/internal/model"
	"linecost/internal/source"
)

const (
	// sourceBudget is the most bytes of source text in a page.
	sourceBudget = 4 << 20
	// contextLines are kept on each side of a library's lines.
	contextLines = 6
	// longestLeadIn is the most lines kept between a function's first line and one that ran.
	longestLeadIn = 80
	// longestLine, in bytes, keeps a minified file from using up the budget.
	longestLine = 500
)

type file struct {
	// Path is spelled as the session does, for the editor. Label is for people.
	Path     string        `json:"path"`
	Label    string        `json:"label"`
	Own      bool          `json:"own"`
	Excerpts list[excerpt] `json:"excerpts"`
	// LineCount is 0 if there are no excerpts, and then Absence says why.
	LineCount int    `json:"lineCount"`
	Absence   string `json:"absence,omitempty"`
}

type excerpt struct {
	First int      `json:"first"`
	Lines []string `json:"lines"`
}

// newFiles embeds the user's files whole, and of libraries the parts that ran.
// It reads only text that the session holds.
func newFiles(result *annotate.Result) []file {
	p := model.Unseal(result.Session)
	files, spans, room := make([]file, len(p.Files)), spansThatRan(result), sourceBudget
	for _, i := range filesByWorth(result) {
		f := &files[i]
		*f = file{Path: p.Files[i].Path, Label: printable(p.Files[i].Path), Own: p.Files[i].Own}
		text := heldText(p.Files[i])
		if text == nil {
			f.Absence = "The session does not hold this file's text."
			continue
		}
		wanted := spans[i]
		if f.Own && len(text.String()) <= room/2 {
			wanted = []model.Span{{Line: 1, EndLine: text.LineCount()}}
		}
		switch kept, size := excerpts(text, wanted); {
		case len(kept) == 0:
			f.Absence = "No line of this file has results."
		case size > room:
			f.Absence = "This file's text is left out to keep the page small; linecost annotate shows it."
		default:
			f.Excerpts, f.LineCount, room = kept, text.LineCount(), room-size
		}
	}
	return files
}

func heldText(file model.File) *source.Text {
	if file.Text == nil {
		return nil
	}
	content, err := file.Text()
	if err != nil {
		return nil
	}
	return source.NewText(content)
}

// filesByWorth puts the user's files first, and costlier ones before cheaper.
func filesByWorth(result *annotate.Result) []int {
	p := model.Unseal(result.Session)
	costs := map[string]int64{}
	if m := result.Table.DefaultMetric; m >= 0 {
		for _, line := range result.Table.Lines {
			costs[line.File] = max(costs[line.File], line.Total[m])
		}
	}
	var own, libraries []int
	for i, file := range p.Files {
		if file.Own {
			own = append(own, i)
		} else {
			libraries = append(libraries, i)
		}
	}
	costlier := func(a, b int) int { return cmp.Compare(costs[p.Files[b].Path], costs[p.Files[a].Path]) }
	slices.SortStableFunc(own, costlier)
	slices.SortStableFunc(libraries, costlier)
	return append(own, libraries...)
}

// spansThatRan returns, by file, the surroundings of every line that the page can lead to.
func spansThatRan(result *annotate.Result) map[int][]model.Span {
	p := model.Unseal(result.Session)
	spans, indexes := map[int][]model.Span{}, fileIndexes(p)
	add := func(file, first, last int) {
		if first > 0 {
			spans[file] = append(spans[file], model.Span{Line: first - contextLines, EndLine: last + contextLines})
		}
	}
	for _, function := range p.Functions {
		add(function.File, function.Line, function.Line)
	}
	for _, location := range p.Locations {
		for _, site := range location.Sites {
			add(site.File, site.Line, site.Line)
			if site.Function == model.None {
				continue
			}
			if f := p.Functions[site.Function]; f.File == site.File && site.Line-f.Line <= longestLeadIn {
				add(f.File, f.Line, site.Line)
			}
		}
	}
	for _, line := range result.Table.Lines {
		add(indexes[line.File], line.Line, line.Line)
	}
	for _, finding := range result.Table.Findings {
		add(indexes[finding.File], finding.Line, finding.Line)
	}
	return spans
}

// excerpts merges spans, and returns their text and its size.
func excerpts(text *source.Text, spans []model.Span) (kept []excerpt, size int) {
	slices.SortFunc(spans, func(a, b model.Span) int { return cmp.Compare(a.Line, b.Line) })
	next := 1
	for _, span := range spans {
		for number := max(next, span.Line); number <= min(span.EndLine, text.LineCount()); number++ {
			if number > next || len(kept) == 0 {
				kept = append(kept, excerpt{First: number})
			}
			line, last := shorten(text.Line(number), longestLine), &kept[len(kept)-1]
			last.Lines, size, next = append(last.Lines, line), size+len(line)+1, number+1
		}
	}
	return kept, size
}

func shorten(line string, bytes int) string {
	if len(line) > bytes {
		line = strings.ToValidUTF8(line[:bytes], "") + "…"
	}
	return printable(line)
}
