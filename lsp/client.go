package lsp

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"

	"linecost/internal/units"
)

// replyPatience is how long an answer is awaited that needs no person.
const replyPatience = 5 * time.Second

func (s *server) notify(method string, params any) {
	if err := s.conn.Notify(s.life, method, params); err != nil {
		s.log.Debug("could not notify", zap.String("method", method), zap.Error(err))
	}
}

// ask makes a request that the server can do without, and reports success.
func (s *server) ask(method string, params, result any) bool {
	ctx, cancel := context.WithTimeout(s.life, replyPatience)
	defer cancel()
	_, err := s.conn.Call(ctx, method, params, result)
	if err != nil {
		s.log.Debug("the client declined", zap.String("method", method), zap.Error(err))
	}
	return err == nil
}

func (s *server) showMessage(kind protocol.MessageType, text string) {
	s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: messageText(text)})
}

func messageText(text string) string { return "linecost: " + inert(text) }

// inert breaks up link syntax, which VS Code would turn into a button that can
// run a command.
func inert(text string) string { return strings.ReplaceAll(units.PrintableLines(text), "](", "] (") }

// choose asks the user to pick one of some titles. It returns -1 if they decline.
func (s *server) choose(ctx context.Context, question string, titles []string) (int, error) {
	params := &protocol.ShowMessageRequestParams{Type: protocol.MessageTypeInfo, Message: messageText(question)}
	for _, title := range titles {
		params.Actions = append(params.Actions, protocol.MessageActionItem{Title: title})
	}
	var answer protocol.LSPAny
	if _, err := s.conn.Call(ctx, protocol.MethodWindowShowMessageRequest, params, &answer); err != nil {
		return -1, err
	}
	return slices.Index(titles, gjson.GetBytes(answer, "title").Str), nil
}

// changed schedules new diagnostics. If results is set, hints and lenses have
// changed too, for a reason that the client cannot know.
func (s *server) changed(results bool) {
	wake := s.stale
	if results {
		wake = s.staleResults
	}
	select {
	case wake <- struct{}{}:
	default:
	}
}

// announceChanges is the only sender of diagnostics, so they cannot cross.
func (s *server) announceChanges() {
	for {
		select {
		case <-s.life.Done():
			return
		case <-s.stale:
		case <-s.staleResults:
			s.notify("linecost/didChangeResults", plain{struct{}{}})
			if s.client.refreshHints && !s.client.drawsHints {
				s.spawn(func() { s.ask(protocol.MethodWorkspaceInlayHintRefresh, nil, nil) })
			}
			if s.client.refreshLens {
				s.spawn(func() { s.ask(protocol.MethodWorkspaceCodeLensRefresh, nil, nil) })
			}
		}
		_ = s.publishDiagnostics() // A panic there has been logged.
	}
}
