package child

import (
	"bytes"
	"errors"
	"io"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

// mostKept is how much unread output is buffered once the child has exited. It is more
// than a pipe holds, so only a process that the child left behind can reach the limit.
const mostKept = 4 << 20

// An output is a child's stdout or stderr. It is not a nodenet.Socket, because the close
// event must know when the pipe has ended, whether or not anybody has read that far.
type output struct {
	stream.Readable
	feed    *stream.Feed
	pipe    *uv.Pipe
	changed func()

	childExited, pipeClosed bool
}

func newOutput(rt *nodeish.Runtime, pipe *uv.Pipe, changed func()) *output {
	o := &output{pipe: pipe, changed: changed}
	o.Readable, o.feed = stream.NewReadable(rt, stream.Config{
		Read:    func(*stream.Feed) { o.read() },
		Destroy: func(_ error, done func(error)) { pipe.Close(func() { done(nil) }) },
	})
	o.OnClose(changed)
	o.read()
	return o
}

func (o *output) stream() stream.Readable {
	if o == nil {
		return nil
	}
	return o.Readable
}

func (o *output) read() {
	if !o.pipe.Readable() {
		return
	}
	if err := o.pipe.ReadStart(o.received); err != nil {
		o.feed.Fail(err)
	}
}

func (o *output) readToEnd() {
	o.childExited = true
	o.read()
}

func (o *output) received(p []byte, err error) {
	switch {
	case err == nil:
		if !o.feed.Push(bytes.Clone(p)) && (!o.childExited || o.ReadableLength() >= mostKept) {
			o.pipe.ReadStop()
		}
	case errors.Is(err, io.EOF):
		o.end()
	default:
		o.feed.Fail(err)
	}
}

func (o *output) end() {
	o.feed.End()
	if o.ReadableLength() == 0 && !o.Paused() {
		o.Resume() // there is nothing to lose, and the end needs a consumer
	}
	o.pipe.Close(func() {
		o.pipeClosed = true
		o.changed()
	})
}

// done reports whether the close event can stop waiting for this output. Bytes that
// nobody is reading do not delay it, and stay readable.
func (o *output) done() bool { return o.Closed() || o.pipeClosed && !o.Paused() && !o.Destroyed() }
