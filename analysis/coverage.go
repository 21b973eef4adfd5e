package analysis

import (
	"cmp"
	"slices"
	"strings"

	"linecost/internal/model"
	"linecost/internal/source"
)

// Coverage counts lines. A partly covered line counts as hit.
type Coverage struct {
	LinesHit   int `json:"lines_hit"`
	LinesFound int `json:"lines_found"`
}

// The values of [Line.Coverage].
const (
	Hit     = "hit"
	Partial = "partial"
	Missed  = "missed"
)

func (c *Coverage) count(state string) {
	c.LinesFound++
	if state != Missed {
		c.LinesHit++
	}
}

// addBlocks paints the lines of code that each block touches. A line's hits are
// those of the first block on it that ran.
func (s *sums) addBlocks() {
	if len(s.profile.Blocks) == 0 {
		return
	}
	blocks := slices.Clone(s.profile.Blocks)
	slices.SortStableFunc(blocks, func(a, b model.Block) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	hits, _ := model.FindMetric(s.profile.Metrics, model.Hits)
	var code []bool
	for i, block := range blocks {
		if !block.Located() {
			continue
		}
		text := s.text(block.File)
		if text != nil && (i == 0 || code == nil || blocks[i-1].File != block.File) {
			code = source.CodeLines(s.profile.Files[block.File].Path, text)
		}
		last := block.LastLine()
		if text != nil {
			last = min(last, text.LineCount())
		}
		for site := block.Site; site.Line <= last; site.Line++ {
			if text == nil || (code[site.Line] && !onlyCloses(text.Line(site.Line)) && overlapsCode(block.Span, site.Line, text)) {
				s.paint(s.line(site), block.Count, hits)
			}
		}
	}
	s.countCoverage()
}

// onlyCloses is true for a lone closing brace, which blocks include or not by accident.
func onlyCloses(line string) bool { return strings.TrimSpace(line) == "}" }

// overlapsCode is false where a block only starts after a line's code, or ends before it.
func overlapsCode(block model.Span, line int, text *source.Text) bool {
	start, end := text.CodeColumns(line)
	startsAfter := line == block.Line && block.Column >= end
	endsBefore := line == block.EndLine && block.EndColumn != 0 && block.EndColumn <= start
	// An empty case is a block of no width at the end of its line.
	return block.Line == block.LastLine() || (!startsAfter && !endsBefore)
}

func (s *sums) paint(row *lineRow, count int64, hits int) {
	state := Hit
	if count == 0 {
		state = Missed
	}
	if row.Coverage != "" && row.Coverage != state {
		state = Partial
	}
	row.Coverage = state
	if hits >= 0 && row.Self[hits] == 0 {
		values := s.zeros()
		values[hits] = count
		s.addSelf(row, s.function(row.function), values)
	}
}

func (s *sums) countCoverage() {
	s.coverage = &Coverage{}
	for _, row := range s.lines {
		if row.Coverage == "" {
			continue
		}
		s.coverage.count(row.Coverage)
		if function := s.function(row.function); function != nil {
			if function.Coverage == nil {
				function.Coverage = &Coverage{}
			}
			function.Coverage.count(row.Coverage)
		}
	}
}
