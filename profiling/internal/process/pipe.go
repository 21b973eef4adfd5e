package process

import (
	"io"
	"os"
	"sync/atomic"
	"time"
)

// Once the group has ended, only a process that left it can keep a pipe open. So
// reading stops after this much silence, or more bytes than a pipe can have held.
const (
	drainSilence = 500 * time.Millisecond
	drainBytes   = 2 << 20
)

// pipe copies a child's output. exec.Cmd's own would either wait for ever on a
// stray process, or drop the end of the output when its reader is slow.
type pipe struct {
	read, write *os.File
	draining    atomic.Bool
	copied      chan struct{}
}

func newPipe(to io.Writer) (*pipe, error) {
	read, write, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p := &pipe{read: read, write: write, copied: make(chan struct{})}
	go p.copy(to)
	return p, nil
}

func (p *pipe) copy(to io.Writer) {
	defer close(p.copied)
	buffer := make([]byte, 64<<10)
	for drained := 0; drained < drainBytes; {
		n, err := p.read.Read(buffer)
		if n > 0 {
			_, _ = to.Write(buffer[:n]) // A writer's trouble must not block the program.
		}
		if err != nil {
			return
		}
		if p.draining.Load() {
			drained += n
			_ = p.read.SetReadDeadline(time.Now().Add(drainSilence))
		}
	}
}

// drain copies what is left, and closes the pipe.
func (p *pipe) drain() {
	_ = p.write.Close()
	p.draining.Store(true)
	if p.read.SetReadDeadline(time.Now().Add(drainSilence)) != nil {
		// Windows has no deadlines on pipes.
		defer time.AfterFunc(10*drainSilence, func() { _ = p.read.Close() }).Stop()
	}
	<-p.copied
	_ = p.read.Close()
}
