package lsp

import (
	"context"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/protocol"

	"linecost/internal/units"
)

// progress reports a run's steps without ever making the run wait.
type progress struct {
	// steps holds at most the newest step.
	steps chan string
	ended chan string
}

type progressValue struct {
	Kind        string `json:"kind"`
	Title       string `json:"title,omitempty"`
	Message     string `json:"message,omitempty"`
	Cancellable bool   `json:"cancellable,omitempty"`
}

// beginProgress uses the run's ID as its token.
func (s *server) beginProgress(runID, title string) *progress {
	p := &progress{steps: make(chan string, 1), ended: make(chan string, 1)}
	if !s.client.progress {
		return p
	}
	send := func(value progressValue) {
		value.Message, _, _ = strings.Cut(value.Message, "\n")
		value.Title, value.Message = inert(value.Title), inert(value.Message)
		s.notify(protocol.MethodProgress, plain{map[string]any{"token": runID, "value": value}})
	}
	s.spawn(func() {
		if !s.ask(protocol.MethodWindowWorkDoneProgressCreate, &protocol.WorkDoneProgressCreateParams{Token: protocol.String(runID)}, nil) {
			return
		}
		send(progressValue{Kind: "begin", Title: title, Cancellable: true})
		for {
			select {
			case step := <-p.steps:
				send(progressValue{Kind: "report", Message: step, Cancellable: true})
			case message := <-p.ended:
				send(progressValue{Kind: "end", Message: message})
				return
			case <-s.life.Done():
				return
			}
		}
	})
	return p
}

// report is called from the run's goroutine only.
func (p *progress) report(step string) {
	select {
	case <-p.steps:
	default:
	}
	p.steps <- step
}

func (p *progress) end(message string) { p.ended <- message }

func (s *server) cancelProgress(params *protocol.WorkDoneProgressCancelParams) error {
	s.runs.cancel(func(r *run) bool { return params.Token == protocol.String(r.id) }, context.Canceled)
	return nil
}

// outputInterval gathers a chatty program's lines into few messages.
const outputInterval = 50 * time.Millisecond

// outputForwarder sends a run's output to the client. The engine bounds how much there is.
type outputForwarder struct {
	send func(text string)

	// sending keeps messages in order, and lets writes go on while one is sent.
	sending sync.Mutex
	mu      sync.Mutex
	pending []byte
}

func (s *server) forwardOutput(runID string) *outputForwarder {
	return &outputForwarder{send: func(text string) {
		s.notify("linecost/runOutput", plain{map[string]string{"runId": runID, "text": units.PrintableLines(text)}})
	}}
}

func (o *outputForwarder) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.pending) == 0 {
		time.AfterFunc(outputInterval, o.flush)
	}
	o.pending = append(o.pending, data...)
	return len(data), nil
}

func (o *outputForwarder) flush() {
	o.sending.Lock()
	defer o.sending.Unlock()
	o.mu.Lock()
	text := string(o.pending)
	o.pending = nil
	o.mu.Unlock()
	if text != "" {
		o.send(text)
	}
}
