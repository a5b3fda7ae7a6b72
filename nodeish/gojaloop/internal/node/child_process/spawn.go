package childprocess

import (
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/dop251/goja"

	gochild "github.com/uvgo-dev/uvgo/nodeish/child"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/files"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/net"
	"github.com/uvgo-dev/uvgo/uv"
)

// A child is a program that runs beside the script.
type child struct {
	handle *uv.Process
	relays []*uv.Pipe
	// system reaches the child when the loop no longer turns. It is nil for a detached one.
	system     *os.Process
	askedToEnd bool
}

func (b *binding) spawn(a host.Args) goja.Value {
	command, onExit, onRelayEnd := host.Unwrap[*command](a, 0), a.Function(1), a.Function(2)
	options, release, err := command.prepare()
	defer release()
	c := &child{}
	if err == nil {
		c.handle, err = uv.Spawn(b.RT.Loop(), options, func(status uv.ExitStatus) {
			c.handle.Close(nil)
			if delete(b.running, c); c.system != nil {
				_ = c.system.Release() // nothing else could be done with it
			}
			b.call(onExit, status.Code, signalOf(status))
		})
	}
	if err != nil {
		return b.VM.ToValue(errnoOf(err))
	}
	if !options.Detached {
		if c.system, err = os.FindProcess(c.handle.PID()); err == nil {
			b.running[c] = struct{}{}
		}
	}
	ends := make([]any, len(command.slots))
	for fd, s := range command.slots {
		switch pipe := c.handle.Pipe(fd); {
		case pipe == nil:
		case s.relay != nil:
			if b.relay(pipe, s.relay, onRelayEnd) {
				c.relays = append(c.relays, pipe)
			}
		case s.ipc:
			ends[fd] = host.Wrap(b.Host, &channel{binding: b, pipe: pipe})
		default:
			ends[fd] = net.Adopt(b.Host, pipe)
		}
	}
	return b.VM.NewArray(host.Wrap(b.Host, c), c.handle.PID(), len(c.relays), b.VM.NewArray(ends...))
}

// relay copies pipe to one of the host's writers, and reports whether it has begun to.
func (b *binding) relay(pipe *uv.Pipe, to *files.File, onEnd goja.Value) bool {
	err := pipe.ReadStart(func(p []byte, err error) {
		if err == nil {
			_, err = to.Write(b.Files.Context(), p, -1)
		}
		if err != nil {
			pipe.Close(nil)
			b.call(onEnd)
		}
	})
	if err != nil {
		pipe.Close(nil)
	}
	return err == nil
}

func (b *binding) kill(a host.Args) goja.Value {
	c, signal := host.Unwrap[*child](a, 0), signalAt(a, 1)
	c.askedToEnd = c.askedToEnd || signal == syscall.SIGTERM || signal == syscall.SIGINT
	return b.VM.ToValue(errnoOf(c.handle.Kill(signal)))
}

func refChild(a host.Args) goja.Value {
	c := host.Unwrap[*child](a, 0)
	setRef(c.handle, a.Bool(1))
	for _, pipe := range c.relays {
		setRef(pipe, a.Bool(1))
	}
	return nil
}

// endChildren blocks until the children are gone, since the program may end as soon as Run returns.
func (b *binding) endChildren() {
	var group sync.WaitGroup
	for c := range b.running {
		group.Go(c.end)
	}
	group.Wait()
	clear(b.running)
}

func (c *child) end() {
	defer func() { _ = c.system.Release() }()
	kill := func() { _ = c.system.Kill() } // the child may have ended just now
	// Many programs take a second signal as the order to skip their cleaning up.
	if !c.askedToEnd && c.system.Signal(syscall.SIGTERM) != nil {
		kill()
	}
	gone := make(chan struct{})
	go func() {
		_, _ = c.system.Wait() // package uv may be first to collect the status
		close(gone)
	}()
	// The second wait has a limit too, for a child that we have no right to kill.
	for range 2 {
		select {
		case <-gone:
			return
		case <-time.After(gochild.DefaultGracePeriod):
			kill()
		}
	}
}
