// Package child is Node's child_process: [Spawn] starts a program and streams its
// input and output, [Run] collects the output, and [Fork] starts this program
// again with a channel for messages. No shell is used unless it is asked for.
//
// Everything here belongs to its runtime's loop. Errors are those of package uv,
// so they match [uv.ENOENT] and the like. Each On… method returns a function that
// removes the listener.
package child

import (
	"context"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/uvgo-dev/uvgo/internal/fifo"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

// A Process is a child process. Its exit event says that it has ended, and its
// close event that its output has too. It needs no closing.
type Process struct {
	rt      *nodeish.Runtime
	ctx     context.Context
	handle  *uv.Process
	unwatch func()

	killSignal         os.Signal
	gracePeriod        time.Duration
	graceTimer         *nodeish.Timer
	deadline           time.Time // of the grace period, or zero
	aborted, graceOver bool

	sockets []*nodenet.Socket // by descriptor
	outputs [3]*output        // likewise
	channel parentsEnd        // nil unless forked

	status         uv.ExitStatus
	exited, closed bool
	waiters        fifo.Queue[*nodeish.Operation[uv.ExitStatus]]

	onExit, onClose nodeish.Event[uv.ExitStatus]
}

// Spawn starts the program args[0], with the other args as its arguments. A name
// without a separator is looked up in PATH. If Spawn fails there is no child.
//
// The child gets [Options.KillSignal] when the current context ends, and SIGKILL
// after [Options.GracePeriod]. A runtime that ends in between waits for that.
// Otherwise the end of the runtime leaves the child running, as in Node.
func Spawn(rt *nodeish.Runtime, args []string, options Options) (*Process, error) {
	if options.Stdio == nil {
		options.Stdio = []uv.Stdio{uv.StdioInput(), uv.StdioOutput(), uv.StdioOutput()}
	}
	return spawn(rt, args, &options, len(options.Stdio))
}

// spawn makes streams of the pipes among the child's first descriptors.
func spawn(rt *nodeish.Runtime, args []string, options *Options, descriptors int) (*Process, error) {
	ctx := rt.Context()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	native, err := options.native(args)
	if err != nil {
		return nil, err
	}
	p := &Process{
		rt: rt, ctx: ctx, killSignal: options.killSignal(), gracePeriod: options.gracePeriod(),
		sockets: make([]*nodenet.Socket, descriptors),
	}
	if p.handle, err = uv.Spawn(rt.Loop(), native, p.exit); err != nil {
		return nil, err
	}
	for fd := range descriptors {
		switch pipe := p.handle.Pipe(fd); {
		case pipe == nil:
		case (fd == 1 || fd == 2) && pipe.Readable():
			p.outputs[fd] = newOutput(rt, pipe, p.closeIfDone)
		default:
			p.sockets[fd] = nodenet.NewSocket(rt, pipe, nodenet.SocketOptions{})
		}
	}
	p.watch()
	return p, nil
}

func (p *Process) exit(status uv.ExitStatus) {
	p.status, p.exited = status, true
	p.handle.Close(nil)
	if stdin := p.Stdin(); stdin != nil {
		stdin.Destroy(p.lostInput())
	}
	for _, o := range p.outputs {
		if o != nil {
			o.readToEnd()
		}
	}
	if p.channel != nil {
		p.channel.readToEnd()
	}
	if p.graceOver {
		p.hangUp()
	}
	defer p.closeIfDone()
	p.onExit.Emit(status)
}

// lostInput returns an error if writes to the child were still queued when it exited.
// Windows cannot tell: it counts a write as queued until its callback, although the
// child may have read it.
func (p *Process) lostInput() error {
	if p.aborted || runtime.GOOS == "windows" || p.handle.Pipe(0).WriteQueueSize() == 0 {
		return nil
	}
	return &uv.OpError{Op: "write to", Subject: "a child that has exited", Err: uv.EPIPE}
}

func (p *Process) done() bool {
	busy := func(o *output) bool { return o != nil && !o.done() }
	return p.exited && (p.channel == nil || p.channel.hasEnded()) && !slices.ContainsFunc(p.outputs[:], busy)
}

func (p *Process) closeIfDone() {
	switch {
	case !p.done():
	case slices.ContainsFunc(p.outputs[:], func(o *output) bool { return o != nil && !o.Closed() }):
		p.rt.SetImmediate(p.close) // a listener that has just been added gets the bytes first
	default:
		p.close()
	}
}

func (p *Process) close() {
	if p.closed || !p.done() {
		return
	}
	p.closed = true
	p.unwatch()
	if len(p.sockets) <= len(p.outputs) { // the close event does not wait for further pipes
		p.graceTimer.Clear()
	}
	for !p.waiters.Empty() {
		p.waiters.Pop().Settle(p.status, nil)
	}
	p.onClose.Emit(p.status)
}

// owned reports whether the runtime is open, and panics if the caller is not on its
// loop.
func (p *Process) owned() bool { return !p.rt.Closed() }

// PID returns the child's process id, even after it has exited.
func (p *Process) PID() int { return p.handle.PID() }

// Stdin returns the child's input, or nil if that is not a pipe. It is destroyed
// when the child exits. As in Node, a write to a child that has closed its input, or
// that exits first, is an error that needs handling.
func (p *Process) Stdin() stream.Writable {
	if socket := p.Pipe(0); socket != nil {
		return socket
	}
	return nil
}

// Stdout returns the child's output, or nil if that is not a pipe. A child that
// fills the buffers waits for them to be read. What is unread when it exits stays
// readable.
func (p *Process) Stdout() stream.Readable { return p.outputs[1].stream() }

// Stderr is like Stdout, for the child's descriptor 2.
func (p *Process) Stderr() stream.Readable { return p.outputs[2].stream() }

// Pipe returns the pipe that [Options.Stdio] made for the child's descriptor fd,
// from 3 up, or nil. The caller must read it to its end or destroy it; the close
// event does not wait for that.
func (p *Process) Pipe(fd int) *nodenet.Socket {
	if fd < 0 || fd >= len(p.sockets) {
		return nil
	}
	return p.sockets[fd]
}

// Kill sends sig to the child, or [Options.KillSignal] if sig is nil. It fails
// with [uv.ESRCH] once the child has exited. See [uv.Process.Kill] for Windows.
func (p *Process) Kill(sig os.Signal) error {
	if p.owned() && p.exited {
		return &uv.OpError{Op: "kill", Err: uv.ESRCH}
	}
	if sig == nil {
		sig = p.killSignal
	}
	return p.handle.Kill(sig)
}

// Wait returns a promise for the child's status, which is fulfilled with the close
// event, whatever the status is. Cancelling it leaves the child alone.
func (p *Process) Wait() *nodeish.Promise[uv.ExitStatus] {
	op := nodeish.NewOperation[uv.ExitStatus](p.rt)
	if p.closed {
		op.Settle(p.status, nil)
	} else if op.Pending() {
		place := p.waiters.Push(op)
		op.OnCancel(func() { p.waiters.Remove(place) })
	}
	return op.Promise()
}

// Ref undoes Unref.
func (p *Process) Ref() { p.setRef(uv.Handle.Ref, true) }

// Unref lets the loop end although the child is running and its pipes are open.
func (p *Process) Unref() { p.setRef(uv.Handle.Unref, false) }

func (p *Process) setRef(set func(uv.Handle), referenced bool) {
	set(p.handle)
	for fd := range p.sockets {
		if pipe := p.handle.Pipe(fd); pipe != nil {
			set(pipe)
		}
	}
	if p.channel != nil {
		p.channel.setRef(referenced)
	}
}

// OnExit calls f when the child has ended. More output may still come.
func (p *Process) OnExit(f func(uv.ExitStatus)) (remove func()) {
	return p.onExit.On(p.rt, f)
}

// OnClose calls f after the exit event, once all output and messages have
// arrived. It waits for an output stream that is paused, and for other processes
// that have inherited the child's output, but see [Options.GracePeriod].
func (p *Process) OnClose(f func(uv.ExitStatus)) (remove func()) {
	return p.onClose.On(p.rt, f)
}
