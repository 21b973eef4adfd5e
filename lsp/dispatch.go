package lsp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

// requestFailed is LSP's code for a valid request that could not be met.
const requestFailed = jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed)

type handler func(ctx context.Context, params []byte) (any, error)

// request adapts a typed handler. Omitted params are the zero value.
func request[P any](handle func(context.Context, *P) (any, error)) handler {
	return func(ctx context.Context, raw []byte) (any, error) {
		var params P
		if len(raw) > 0 && string(raw) != "null" {
			// The connection reuses raw, and decoded values may point into it.
			if err := protocol.Unmarshal(bytes.Clone(raw), &params); err != nil {
				return nil, invalidParams("%v", err)
			}
		}
		return handle(ctx, &params)
	}
}

func notification[P any](handle func(*P) error) handler {
	return request(func(_ context.Context, params *P) (any, error) { return nil, handle(params) })
}

// ignored stands for params that a handler has no use for, whatever they are.
type ignored = protocol.LSPAny

func invalidParams(format string, args ...any) error {
	return jsonrpc2.Errorf(jsonrpc2.InvalidParams, format, args...)
}

// dispatch answers one message. It returns no error for a notification, since
// that would end the connection.
func (s *server) dispatch(ctx context.Context, message *jsonrpc2.Request) (any, error) {
	method, isCall := strings.Clone(message.Method()), message.IsCall()
	s.log.Debug("received", zap.String("method", method))
	result, err := s.call(ctx, method, message.Params())
	_, isCoded := errors.AsType[*jsonrpc2.Error](err)
	switch {
	case err == nil && isCall:
		return result, nil
	case !isCall:
		if _, known := s.methods[method]; known && err != nil {
			s.log.Warn("dropped a notification", zap.String("method", method), zap.Error(err))
		}
		return nil, nil
	case isCoded:
		return nil, err
	}
	return nil, jsonrpc2.NewError(requestFailed, err.Error())
}

func (s *server) call(ctx context.Context, method string, params []byte) (result any, err error) {
	defer s.recoverInto(&err, method)
	if err := s.phase.admits(method); err != nil {
		return nil, err
	}
	handle, known := s.methods[method]
	if !known {
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "linecost has no method %q", method)
	}
	return handle(ctx, params)
}

// recoverInto turns a panic into an error. It must be deferred directly.
func (s *server) recoverInto(err *error, what string) {
	if cause := recover(); cause != nil {
		s.log.Error("panic", zap.String("in", what), zap.String("cause", fmt.Sprint(cause)), zap.Stack("stack"))
		*err = jsonrpc2.Errorf(jsonrpc2.InternalError, "linecost has a bug in %s: %v; its log has the details", what, cause)
	}
}
