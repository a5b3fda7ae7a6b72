package process

import (
	"bytes"
	"errors"
	"io"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/uv"
)

const readSize = 64 << 10

// An input reads a descriptor while the script wants data. The loop polls a pipe, socket
// or terminal, so nothing is taken from it at other times. Any other reader is read on a
// goroutine, and a read that has begun there cannot be called off.
type input struct {
	host    *host.Host
	fd      int
	receive goja.Value
	ended   bool

	// stream is open only while it reads or is raw, since it changes modes that the host shares.
	stream       uv.Stream
	reading, raw bool

	unpollable, inFlight bool
	referenced           bool
	release              func() // lets the loop end
}

func (in *input) setReading(reading, referenced bool) error {
	in.reading, in.referenced = reading && !in.ended, referenced
	if in.reading && !in.unpollable {
		in.unpollable = in.adopt() != nil
	}
	switch {
	case in.unpollable:
		return in.readOnGoroutine()
	case in.stream == nil:
		return nil
	case !in.reading:
		in.stream.ReadStop()
		in.closeIfIdle()
		return nil
	case referenced:
		in.stream.Ref()
	default:
		in.stream.Unref()
	}
	return in.stream.ReadStart(func(p []byte, err error) { in.deliver(bytes.Clone(p), err) })
}

func (in *input) adopt() (err error) {
	if in.stream != nil {
		return nil
	}
	file, kind := systemFile(in.host, in.fd)
	if kind != uv.KindPipe && kind != uv.KindTCP && kind != uv.KindTTY {
		return uv.EINVAL
	}
	in.stream, err = uv.AdoptStream(in.host.RT.Loop(), file)
	return err
}

func (in *input) closeIfIdle() {
	if in.stream != nil && !in.reading && !in.raw {
		in.stream.Close(nil)
		in.stream = nil
	}
}

func (in *input) readOnGoroutine() error {
	rt := in.host.RT
	if in.release != nil {
		in.release()
		in.release = nil
	}
	if !in.reading {
		return nil
	}
	file, err := in.host.Files.Descriptor(in.fd)
	if err != nil {
		return err
	}
	if in.referenced {
		in.release = rt.Hold()
	}
	if in.inFlight {
		return nil
	}
	in.inFlight = true
	ctx := in.host.Files.Context()
	go func() {
		p := make([]byte, readSize)
		n, err := file.Read(ctx, p, -1)
		if n == 0 && err == nil {
			err = io.EOF
		}
		_ = rt.Post(func() { // refused only if nobody is left to tell
			in.inFlight = false
			in.deliver(bytes.Clone(p[:n]), err)
		})
	}()
	return nil
}

// deliver leaves it to the script to call setReading again.
func (in *input) deliver(p []byte, err error) {
	h := in.host
	if in.ended {
		return
	}
	if err == nil {
		h.Call(in.receive, goja.Null(), h.ArrayBuffer(p))
		return
	}
	in.close()
	if errors.Is(err, io.EOF) {
		err = nil
	}
	h.Call(in.receive, h.ErrorValue(err))
}

func (in *input) setRaw(raw bool) error {
	defer in.closeIfIdle()
	if in.ended {
		return nil // the terminal is as it was found
	}
	if err := in.adopt(); err != nil {
		return err
	}
	terminal, ok := in.stream.(*uv.TTY)
	if !ok {
		return uv.ENOTTY
	}
	mode := uv.TTYNormal
	if raw {
		mode = uv.TTYRaw
	}
	err := terminal.SetMode(mode)
	if err == nil {
		in.raw = raw
	}
	return err
}

func (in *input) close() {
	in.ended, in.raw = true, false
	_ = in.setReading(false, false) // stopping cannot fail
}
