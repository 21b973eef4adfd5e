// Package lsp is linecost's language server. It is the only code that knows LSP
// types: each handler takes a snapshot, makes one call and converts the answer.
//
// Notifications are handled in order on the reading goroutine, and never wait
// for the client. Requests take their snapshot there and then run concurrently.
package lsp

import (
	"context"
	"errors"
	"io"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// Options configure a server.
type Options struct {
	// Version is what the server tells clients.
	Version string
	// Log takes errors and, if Verbose is set, every request and run.
	Log     io.Writer
	Verbose bool
}

// ErrExitWithoutShutdown is returned if the client sent exit before shutdown,
// for which LSP prescribes exit status 1.
var ErrExitWithoutShutdown = errors.New("the client sent exit before shutdown")

type server struct {
	version string
	log     *zap.Logger
	conn    jsonrpc2.Conn
	methods map[string]handler

	// life ends when the server does. end's cause is what Serve returns.
	life context.Context
	end  context.CancelCauseFunc

	// phase and client are written by lifecycle messages, which are handled in
	// order, and client only before anything else runs.
	phase  phase
	client clientAbilities

	documents   documents
	folders     folders
	runs        runs
	diagnostics diagnostics
	// stale and staleResults wake the goroutine that tells the client of changes.
	stale, staleResults chan struct{}

	mu      sync.Mutex
	closing bool
	// background counts the goroutines that Serve waits for.
	background sync.WaitGroup
}

// Serve speaks LSP until the client exits, in ends or ctx does. When it returns,
// every run has ended and left nothing behind.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	return newServer(options).serve(ctx, in, out)
}

func newServer(options Options) *server {
	s := &server{version: options.Version, log: zap.NewNop(), stale: make(chan struct{}, 1), staleResults: make(chan struct{}, 1)}
	if options.Log != nil {
		level := zapcore.WarnLevel
		if options.Verbose {
			level = zapcore.DebugLevel
		}
		encoder := zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig())
		s.log = zap.New(zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(options.Log)), level))
	}
	s.methods = map[string]handler{
		protocol.MethodInitialize:                         request(s.initialize),
		protocol.MethodInitialized:                        notification(s.initialized),
		protocol.MethodShutdown:                           request(s.shutdown),
		protocol.MethodExit:                               notification(s.exit),
		protocol.MethodTextDocumentDidOpen:                notification(s.didOpen),
		protocol.MethodTextDocumentDidChange:              notification(s.didChange),
		protocol.MethodTextDocumentDidClose:               notification(s.didClose),
		protocol.MethodTextDocumentDidSave:                notification(s.didSave),
		protocol.MethodWorkspaceDidChangeWatchedFiles:     notification(s.filesChanged),
		protocol.MethodWorkspaceDidChangeConfiguration:    notification(s.didChangeConfiguration),
		protocol.MethodWorkspaceDidChangeWorkspaceFolders: notification(s.didChangeFolders),
		protocol.MethodWindowWorkDoneProgressCancel:       notification(s.cancelProgress),
		protocol.MethodTextDocumentCodeLens:               request(s.codeLens),
		protocol.MethodTextDocumentCodeAction:             request(s.codeAction),
		protocol.MethodTextDocumentInlayHint:              request(s.inlayHint),
		protocol.MethodTextDocumentHover:                  request(s.hover),
		protocol.MethodWorkspaceExecuteCommand:            request(s.executeCommand),
		"linecost/annotations":                            request(s.annotations),
		"linecost/sessions":                               request(s.sessions),
		"linecost/reportPage":                             request(s.reportPage),
		"linecost/locate":                                 request(s.locate),
		"linecost/report":                                 request(s.report),
	}
	return s
}

// errDone is the cause of an orderly end.
var errDone = errors.New("done")

func (s *server) serve(ctx context.Context, in io.Reader, out io.Writer) error {
	s.life, s.end = context.WithCancelCause(ctx)
	defer s.end(errDone)
	s.conn = jsonrpc2.NewConn(newStream(in, out, s.end), jsonrpc2.WithCodec(codec{}))
	// No request waits long enough to be worth cancelling, and protocol.CancelHandler
	// (v1.0.1) races with the reuse of the pooled context that it derives from.
	s.conn.Go(s.life, s.dispatch)
	s.spawn(s.announceChanges)

	<-s.life.Done()
	s.mu.Lock()
	s.closing = true
	s.mu.Unlock()
	s.background.Wait()
	if cause := context.Cause(s.life); !errors.Is(cause, errDone) && ctx.Err() == nil {
		return cause
	}
	return nil
}

// spawn runs work in the background, unless the server is ending. A panic ends
// only that work.
func (s *server) spawn(work func()) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closing {
		s.background.Go(func() {
			var err error
			defer s.recoverInto(&err, "background work")
			work()
		})
	}
	return !s.closing
}
