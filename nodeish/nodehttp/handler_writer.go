package nodehttp

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
	"unsafe"
)

const (
	// leastStreamed is how many bytes of a body must be buffered before they go to the loop
	// without a Flush.
	leastStreamed = 4 << 10
	// mostUnsent is how many queued bytes make a handler wait for the loop. Each wait may
	// cost two switches between threads, so a smaller limit makes long bodies expensive.
	mostUnsent = 128 << 10
)

type copyBuffer [32 << 10]byte

var copyBuffers = sync.Pool{New: func() any { return new(copyBuffer) }}

// responseWriter is a call in the role of the handler's http.ResponseWriter. Unlike
// net/http's, all its methods but Header are safe for concurrent use, and after the handler
// has returned.
type responseWriter call

func (w *responseWriter) Header() http.Header {
	if w.header == nil {
		w.header = http.Header{}
	}
	return w.header
}

func (w *responseWriter) WriteHeader(status int) {
	c := (*call)(w)
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.reply.status != 0 || c.usable() != nil:
	case status < 100 || status > 999:
		panic(fmt.Errorf("%w: %d is not a status", ErrInvalidHead, status))
	case status < 200 && status != http.StatusSwitchingProtocols:
		c.inform(status, c.header)
		_ = c.awaitRoom() // the next Write reports it
	default:
		c.reply.begin(status, c.header)
	}
}

// inform sends an interim response. The caller holds the lock.
func (c *call) inform(status int, h http.Header) {
	if status == http.StatusContinue && c.body != nil {
		c.reply.continued, c.body.owesContinue = true, false
	}
	if c.arrived.Proto != "HTTP/1.0" {
		c.reply.interim = append(c.reply.interim, interimHead(status, h)...)
		c.tellLoop()
	}
}

func (w *responseWriter) Write(p []byte) (n int, err error) {
	c, r := (*call)(w), &w.reply
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.usable(); err != nil {
		return 0, err
	}
	if r.status == 0 {
		r.begin(http.StatusOK, c.header)
	}
	switch {
	case len(p) == 0:
	case !r.allowsBody():
		return 0, http.ErrBodyNotAllowed
	case r.length >= 0 && int64(len(p)) > r.length-r.written:
		return 0, http.ErrContentLength
	}
	r.written += int64(len(p))
	for err == nil && n < len(p) {
		size := max(mostUnsent-r.waiting(), leastStreamed)
		if len(p)-n > mostUnsent && c.loan == nil {
			if r.released {
				sent, err := c.lend(p[n:])
				return n + sent, err
			}
			size = leastStreamed // this much releases the head, and may decide its Content-Type
		}
		piece := p[n:min(len(p), n+size)]
		r.buffer(piece)
		if n += len(piece); r.unsent.Len() >= leastStreamed {
			err = c.flush()
		}
	}
	return n, err
}

// flush gives the loop what has been written. The caller holds the lock.
func (c *call) flush() error {
	if err := c.checkWriteDeadline(); err != nil {
		return err
	}
	c.reply.flush(c.header)
	c.tellLoop()
	return c.awaitRoom()
}

// awaitRoom waits while the client is behind. The caller holds the lock.
func (c *call) awaitRoom() error {
	for c.reply.waiting() >= mostUnsent {
		if err := c.checkWriteDeadline(); err != nil {
			return err
		}
		c.wait(c.writeDeadline)
	}
	return nil
}

func (w *responseWriter) WriteString(s string) (int, error) {
	return w.Write(unsafe.Slice(unsafe.StringData(s), len(s))) // Write neither changes nor keeps it
}

// ReadFrom is there because some wrappers of a ResponseWriter take it for granted.
func (w *responseWriter) ReadFrom(source io.Reader) (int64, error) {
	buffer := copyBuffers.Get().(*copyBuffer)
	defer copyBuffers.Put(buffer)
	return io.CopyBuffer(struct{ io.Writer }{w}, source, buffer[:])
}

func (w *responseWriter) Flush() { _ = w.FlushError() } // the next Write reports it

func (w *responseWriter) FlushError() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return (*call)(w).flush()
}

func (w *responseWriter) SetReadDeadline(t time.Time) error {
	(*call)(w).update(func() { w.readDeadline = t })
	return nil
}

func (w *responseWriter) SetWriteDeadline(t time.Time) error {
	(*call)(w).update(func() { w.writeDeadline = t })
	return nil
}

// EnableFullDuplex has nothing to do, as writing never ends the reading of the body.
func (*responseWriter) EnableFullDuplex() error { return nil }

// CloseNotify is deprecated in net/http, but gin's streams need it.
func (w *responseWriter) CloseNotify() <-chan bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.gone == nil {
		if w.gone = make(chan bool, 1); w.left {
			w.gone <- true
		}
	}
	return w.gone
}

// A hijack is a handler's request for its connection. The loop answers by filling in the
// fields.
type hijack struct {
	conn   net.Conn
	unread []byte
}

func (w *responseWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	c := (*call)(w)
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.usable(); err != nil {
		return nil, nil, err
	}
	if c.reply.status != 0 {
		c.reply.flush(c.header)
	}
	h := &hijack{}
	c.hijack = h
	c.changed.Broadcast() // a Write that waits on another goroutine fails
	for c.tellLoop(); h.conn == nil; c.changed.Wait() {
		if c.err != nil {
			return nil, nil, c.err
		}
	}
	// As in net/http, what came behind the head is in the reader's buffer.
	reader := bufio.NewReaderSize(io.MultiReader(bytes.NewReader(h.unread), h.conn), max(len(h.unread), leastStreamed))
	_, _ = reader.Peek(len(h.unread)) // they are in memory
	h.unread = nil
	return h.conn, bufio.NewReadWriter(reader, bufio.NewWriter(h.conn)), nil
}
