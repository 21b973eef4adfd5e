package lsp

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"linecost/internal/follow"
	"linecost/internal/report/page"
	"linecost/internal/source"
)

type pageResult struct {
	Session string `json:"session"`
	Title   string `json:"title"`
	HTML    string `json:"html"`
}

func (s *server) reportPage(ctx context.Context, params *sessionParams) (any, error) {
	_, result, err := s.resultFor(ctx, params.URI, params.Session)
	if err != nil {
		return nil, err
	}
	var html strings.Builder
	err = page.Write(&html, result)
	return plain{pageResult{result.ID, result.Title(), html.String()}}, err
}

// openReportCommand writes the page beside the sessions, and asks the client to
// open it in a browser.
func (s *server) openReportCommand(ctx context.Context, args arguments) (any, error) {
	w, result, err := s.resultFor(ctx, args.URI, args.Session)
	if err != nil {
		return nil, err
	}
	path, err := w.Engine.Attach(result.Session, ".html", func(out io.Writer) error { return page.Write(out, result) })
	if err != nil {
		return nil, fmt.Errorf("cannot write the report: %w; set LINECOST_HOME to a folder that you can write to", err)
	}
	s.spawn(func() {
		var answer protocol.LSPAny
		params := &protocol.ShowDocumentParams{URI: uri.File(path), External: new(true)}
		if !s.client.showDocument || !s.ask(protocol.MethodWindowShowDocument, params, &answer) || !gjson.GetBytes(answer, "success").Bool() {
			s.showMessage(protocol.MessageTypeInfo, "open the report in a browser: "+path)
		}
	})
	return plain{map[string]uri.URI{"uri": uri.File(path)}}, nil
}

type locateParams struct {
	URI     uri.URI `json:"uri"`
	Session string  `json:"session"`
	File    string  `json:"file"`
	Line    int     `json:"line"`
}

type locateResult struct {
	URI  uri.URI `json:"uri"`
	Line int     `json:"line"`
	// Exact is false if the line is gone, and Line is only near where it was.
	Exact bool `json:"exact"`
}

// locate says where a line of a session is now.
func (s *server) locate(ctx context.Context, params *locateParams) (any, error) {
	w, result, err := s.resultFor(ctx, params.URI, params.Session)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(result.Paths, params.File) {
		return nil, invalidParams("the session has no file %q", params.File)
	}
	doc := s.documentAt(source.Resolve(w.Root, params.File))
	if doc == nil {
		return nil, fmt.Errorf("%s is not on this machine, or has been moved", params.File)
	}
	line, exact := max(1, min(params.Line, doc.text.LineCount())), false
	if old := result.Profiled(params.File); old != nil {
		line, exact = follow.Lines(*old, doc.parsed()).Near(params.Line)
	}
	return plain{locateResult{doc.uri, line - 1, exact}}, nil
}
