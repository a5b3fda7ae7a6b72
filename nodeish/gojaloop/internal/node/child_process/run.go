package childprocess

import (
	"context"
	"errors"
	"io"
	"math"
	"os"
	"slices"
	"time"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/files"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/uv"
)

// A run is a child for which the script waits. It has a loop of its own, on another
// goroutine, so that none of the runtime's callbacks comes in between.
type run struct {
	slots      []slot
	input      []byte
	timeout    time.Duration // or 0
	room       int64         // for further output
	killSignal os.Signal
	relayed    chan func() // writes that only the runtime's goroutine may do

	process *uv.Process
	stopped bool
	status  uv.ExitStatus
	outputs [][]byte // by descriptor; nil where nothing is collected
	err     error    // the first
}

func (b *binding) run(a host.Args) goja.Value {
	command := host.Unwrap[*command](a, 0)
	r := &run{
		slots: command.slots, input: a.Bytes(1), timeout: time.Duration(a.Int(2, 0, 1<<40)) * time.Millisecond,
		room: a.Int(3, 0, math.MaxInt32), killSignal: signalAt(a, 4), relayed: make(chan func()),
	}
	options, release, err := command.prepare()
	defer release()
	ctx := b.Files.Context()
	if r.err = err; err == nil && ctx.Err() == nil {
		go func() {
			defer close(r.relayed)
			r.fail(r.wait(ctx, options))
		}()
		for write := range r.relayed {
			write()
		}
	}
	b.Throw(context.Cause(ctx))
	if r.process == nil {
		return b.VM.ToValue(errnoOf(r.err))
	}
	outputs := make([]any, len(r.outputs))
	for fd, output := range r.outputs {
		if output != nil {
			outputs[fd] = b.ArrayBuffer(output)
		}
	}
	return b.VM.NewArray(errnoOf(r.err), r.process.PID(), r.status.Code, signalOf(r.status), b.VM.NewArray(outputs...))
}

func (r *run) wait(ctx context.Context, options uv.ProcessOptions) error {
	loop, err := uv.NewLoop()
	if err != nil {
		return err
	}
	defer loop.Close()
	if r.timeout > 0 {
		timer, err := uv.NewTimer(loop)
		if err != nil {
			return err
		}
		timer.Unref()
		if err := timer.Start(r.timeout, 0, func() { r.stop(uv.ETIMEDOUT) }); err != nil {
			return err
		}
	}
	if r.process, err = uv.Spawn(loop, options, func(status uv.ExitStatus) { r.status = status }); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() {
		_ = loop.Post(func() { // it fails once the child has gone
			r.stop(uv.ECANCELED)
			_ = r.process.Kill(os.Kill)
		})
	})()
	r.outputs = make([][]byte, len(r.slots))
	for fd := range r.slots {
		switch pipe := r.process.Pipe(fd); {
		case pipe == nil:
		case pipe.Readable():
			err = r.collect(ctx, fd, pipe)
		default:
			err = r.feed(pipe)
		}
		if err != nil {
			r.stop(err)
		}
	}
	return loop.Run()
}

func (r *run) feed(pipe *uv.Pipe) error {
	if len(r.input) == 0 {
		pipe.Close(nil)
		return nil
	}
	return pipe.Write(r.input, func(err error) {
		r.fail(err)
		pipe.Close(nil)
	})
}

func (r *run) collect(ctx context.Context, fd int, pipe *uv.Pipe) error {
	relay := r.slots[fd].relay
	if relay == nil {
		r.outputs[fd] = []byte{}
	}
	return pipe.ReadStart(func(p []byte, err error) {
		switch {
		case err != nil:
			if pipe.Close(nil); !errors.Is(err, io.EOF) {
				r.fail(err)
			}
		case relay != nil:
			r.relay(ctx, relay, slices.Clone(p))
		default:
			r.outputs[fd] = append(r.outputs[fd], p...)
			if r.room -= int64(len(p)); r.room < 0 {
				r.stop(uv.ENOBUFS)
			}
		}
	})
}

func (r *run) relay(ctx context.Context, to *files.File, p []byte) {
	write := func() { _, _ = to.Write(ctx, p, -1) } // as with the console, a writer's failure is the host's matter
	select {
	case r.relayed <- write:
	case <-ctx.Done():
	}
}

func (r *run) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// stop signals the child and closes its pipes, which its own children may hold open.
func (r *run) stop(why error) {
	if r.fail(why); r.stopped {
		return
	}
	r.stopped = true
	if err := r.process.Kill(r.killSignal); err != nil && !errors.Is(err, uv.ESRCH) {
		_ = r.process.Kill(os.Kill) // the signal was one that this system cannot send
	}
	for fd := range r.slots {
		if pipe := r.process.Pipe(fd); pipe != nil {
			pipe.Close(nil)
		}
	}
}
