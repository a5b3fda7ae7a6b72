package child

import (
	"errors"
	"os"
	"syscall"
	"time"

	"github.com/uvgo-dev/uvgo/internal/fifo"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// A family is the children of one runtime that have yet to close.
type family struct {
	children fifo.Queue[*Process]
	watching bool // it has an exit listener
}

var families nodeish.Local[family]

// watch arranges for the child to be ended when its context ends.
func (p *Process) watch() {
	f := families.Get(p.rt)
	if !f.watching {
		f.watching = true
		p.rt.OnExit(func(int) { f.end() }) // OnContextDone does not report the end of Run's own context
	}
	place := f.children.Push(p)
	remove := p.rt.OnContextDone(p.ctx, p.abort)
	p.unwatch = func() {
		remove()
		f.children.Remove(place)
	}
}

// abort asks the child to end, and starts its grace period.
func (p *Process) abort() {
	if p.aborted {
		return
	}
	p.aborted = true
	if err := p.Kill(nil); err != nil && !errors.Is(err, uv.ESRCH) {
		_ = p.Kill(os.Kill) // the signal was one that this system cannot send
	}
	if p.gracePeriod > 0 {
		p.deadline = time.Now().Add(p.gracePeriod)
		p.graceTimer = p.rt.SetTimeout(p.gracePeriod, p.endGrace).Unref()
	}
}

func (p *Process) endGrace() {
	p.graceOver = true
	if p.exited {
		p.hangUp()
	} else {
		_ = p.Kill(os.Kill) // if the system refuses this, nothing else would work
	}
}

// hangUp closes the child's pipes, which a process that it left behind may be holding
// open. It waits two immediates, so that one more poll can bring what the child itself
// wrote.
func (p *Process) hangUp() {
	p.rt.SetImmediate(func() {
		p.rt.SetImmediate(func() {
			for fd, socket := range p.sockets {
				if pipe := p.handle.Pipe(fd); socket != nil && (pipe.Active() || pipe.WriteQueueSize() > 0) {
					socket.Destroy(nil)
				}
			}
			for _, o := range p.outputs {
				if o != nil && !o.pipe.Closing() {
					o.end()
				}
			}
			if p.channel != nil {
				p.channel.close()
			}
		})
	})
}

// end runs when the runtime ends, and waits for the children whose context has ended. It
// blocks, because the program may exit as soon as Run returns, and then nobody would
// kill them.
func (f *family) end() {
	var waits []func()
	for p := range f.children.All() {
		if p.ctx.Err() != nil {
			p.abort()
		}
		if !p.deadline.IsZero() && p.Kill(syscall.Signal(0)) == nil {
			waits = append(waits, p.release())
		}
	}
	for _, wait := range waits {
		wait()
	}
}

// release closes a running child's handles, because the loop will not run again. The
// function that it returns waits until the child has gone, or kills it at the end of its
// grace period.
func (p *Process) release() (wait func()) {
	child, err := os.FindProcess(p.PID())
	if err != nil {
		return func() {}
	}
	for fd := range len(p.sockets) + 1 { // a channel has the descriptor after the others
		if pipe := p.handle.Pipe(fd); pipe != nil {
			pipe.Close(nil) // or the child could wait for us to read
		}
	}
	p.handle.Close(nil) // package uv collects the child from now on
	return func() {
		defer func() { _ = child.Release() }()
		for child.Signal(syscall.Signal(0)) == nil {
			if time.Now().After(p.deadline) {
				_ = child.Kill() // it may have ended just now
				return
			}
			time.Sleep(2 * time.Millisecond)
		}
	}
}
