package lsp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// maxFrameBytes is far above any source file that an editor would send.
const maxFrameBytes = 256 << 20

// stream frames messages. Unlike the library's, it answers a frame that is not
// JSON and reads on, and it says at once when the client has gone.
type stream struct {
	in     *textproto.Reader
	onEnd  func(cause error)
	writes sync.Mutex
	out    io.Writer
}

func newStream(in io.Reader, out io.Writer, onEnd func(error)) *stream {
	return &stream{in: textproto.NewReader(bufio.NewReader(in)), out: out, onEnd: onEnd}
}

func (s *stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		frame, err := s.readFrame()
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.ErrClosedPipe) {
			s.onEnd(errDone)
			return nil, 0, io.EOF
		} else if err != nil {
			s.onEnd(err)
			return nil, 0, err
		}
		message, err := jsonrpc2.DecodeMessage(frame)
		if err == nil {
			return message, int64(len(frame)), nil
		}
		reply := jsonrpc2.Errorf(jsonrpc2.ParseError, "not a JSON-RPC message, or over %d MiB: %v", maxFrameBytes>>20, err)
		if _, err := s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, reply)); err != nil {
			return nil, 0, err
		}
	}
}

// readFrame skips a frame that is too large, and returns it as empty. Memory
// grows with what arrives, and not on the header's word.
func (s *stream) readFrame() ([]byte, error) {
	header, err := s.in.ReadMIMEHeader()
	if err != nil {
		return nil, fmt.Errorf("cannot read a message's header: %w", err)
	}
	length, err := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
	if err != nil || length < 0 {
		return nil, errors.New("a message has no valid Content-Length; `linecost serve` is for editors, which speak LSP")
	}
	var frame bytes.Buffer
	into := io.Writer(&frame)
	if length > maxFrameBytes {
		into = io.Discard
	}
	_, err = io.CopyN(into, s.in.R, length)
	return frame.Bytes(), err
}

func (s *stream) Write(_ context.Context, message jsonrpc2.Message) (int64, error) {
	body := jsonrpc2.AppendMessage(nil, message)
	s.writes.Lock()
	defer s.writes.Unlock()
	n, err := s.out.Write(append(fmt.Appendf(nil, "Content-Length: %d\r\n\r\n", len(body)), body...))
	if err != nil {
		s.onEnd(errDone)
	}
	return int64(n), err
}

// Close does nothing: the caller of Serve owns both ends.
func (s *stream) Close() error { return nil }

// plain marks a value of linecost's own, to be written by encoding/json exactly
// as the command line writes it.
type plain struct{ value any }

// codec writes and reads payloads with the protocol package, which knows LSP's unions.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error) {
	if own, isPlain := v.(plain); isPlain {
		return json.Marshal(own.value)
	}
	return protocol.Marshal(v)
}

func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
