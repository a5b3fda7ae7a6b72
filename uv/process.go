package uv

import (
	"os"
	"runtime"
	"strconv"
	"syscall"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// A Process is a child process (uv_process_t). It is active until the child
// exits, and like every handle must then be closed. Closing it earlier leaves
// the child running, and no zombie later.
type Process struct {
	handle
	program string
	pid     int
	pipes   []*Pipe
	onExit  func(ExitStatus)
	exited  bool
}

// An ExitStatus says how a child ended.
type ExitStatus struct {
	Code   int       // the exit code, or -1 if a signal ended the child
	Signal os.Signal // that signal, or nil. On Windows it is set only by [Process.Kill].
}

// Success reports whether the child exited with code 0.
func (s ExitStatus) Success() bool { return s.Code == 0 }

// String returns the status as os.ProcessState would, such as "exit status 1".
func (s ExitStatus) String() string {
	if s.Signal != nil {
		return "signal: " + s.Signal.String()
	}
	return "exit status " + strconv.Itoa(s.Code)
}

// Spawn starts a program, without a shell (uv_spawn), and calls onExit, which
// may be nil, when it has ended. The child's output may still be unread then.
// If Spawn fails there is no child, and nothing to close.
//
// It works beside os/exec and os/signal, but fails while SIGCHLD is ignored. On
// Linux it forks, which holds the loop for longer the larger the heap is: tens of
// milliseconds for a gigabyte. os/exec has no such cost.
func Spawn(loop *Loop, options ProcessOptions, onExit func(ExitStatus)) (*Process, error) {
	p := &Process{program: options.program(), onExit: onExit}
	if err := p.spawn(loop, &options); err != nil {
		for _, pipe := range p.pipes {
			if pipe != nil {
				pipe.Close(nil)
			}
		}
		return nil, opError("spawn", p.program, err)
	}
	for i, stdio := range options.Stdio {
		if pipe := p.pipes[i]; pipe != nil {
			pipe.opened()
		} else if stdio.stream != nil {
			stdio.stream.base().forgetMode()
			stdio.stream.Close(nil)
		}
	}
	return p, nil
}

func (p *Process) spawn(loop *Loop, options *ProcessOptions) error {
	if err := loop.checkAccepting(); err != nil {
		return err
	}
	native, err := options.native()
	if err != nil {
		return err
	}
	for _, stdio := range options.Stdio {
		var child cbridge.ChildStdio
		var pipe *Pipe
		if stdio.childReads || stdio.childWrites {
			if pipe, err = newPipe(loop, stdio.ipc); err != nil {
				return err
			}
			child = cbridge.CreatedStdio(pipe.c, stdio.childReads, stdio.childWrites)
		} else if stdio.duplicate != nil {
			d, err := stdio.inheritable(loop)
			if err != nil {
				return err
			}
			defer d.Close()
			child = cbridge.InheritedStdio(d)
		}
		p.pipes, native.Stdio = append(p.pipes, pipe), append(native.Stdio, child)
	}

	err = p.init(loop, p, "process", func(l *cbridge.Loop, id cbridge.ID) (h cbridge.Handle, code int) {
		h, p.pid = cbridge.Spawn(l, id, native)
		return h, p.pid
	})
	if p.pid < 0 {
		return options.explain(Errno(p.pid))
	}
	return err
}

// PID returns the child's process id (uv_process_get_pid), even after it has
// exited. Any goroutine may call it.
func (p *Process) PID() int { return p.pid }

// Pipe returns the parent's end of the pipe that was made for the child's
// descriptor fd, or nil if none was. The caller must close it: it outlives the
// process, so that no output is lost. Any goroutine may call Pipe.
func (p *Process) Pipe(fd int) *Pipe {
	if fd < 0 || fd >= len(p.pipes) {
		return nil
	}
	return p.pipes[fd]
}

// Kill sends sig to the child (uv_process_kill), or fails with [ESRCH] once it
// has exited. Signal 0 only checks. On Windows os.Kill, os.Interrupt and SIGTERM
// all end the child at once, and most others fail with [ENOSYS].
func (p *Process) Kill(sig os.Signal) error {
	number, ok := sig.(syscall.Signal)
	var err error
	switch {
	case !p.open():
		err = ErrClosed
	case !ok || number < 0 || number > lastSignal:
		err = errUnknownSignal
	case p.exited:
		err = ESRCH
	default:
		err = errorOf(p.c.Kill(int(number)))
	}
	return opError("kill", p.program, err)
}

func (p *Process) notify(event cbridge.Event) {
	p.exited = true
	// libuv collects several children before it reports any, and reports them all.
	if p.state != handleOpen || p.onExit == nil {
		return
	}
	status := ExitStatus{Code: int(event.Status)}
	if event.Status < 0 {
		status = ExitStatus{Code: -1, Signal: syscall.Signal(-event.Status)}
	}
	p.loop.core.Invoke(p.scope, func() { p.onExit(status) })
}

func (p *Process) shut() {
	unreaped := runtime.GOOS != "windows" && p.state == handleOpen && !p.exited && !p.c.Reaped()
	p.handle.shut()
	if unreaped {
		child, _ := os.FindProcess(p.pid)   // cannot fail on Unix
		go func() { _, _ = child.Wait() }() // nobody wants the status
	}
}

func (p *Process) describe() loopcore.Resource {
	return p.resource("process", p.program+" (pid "+strconv.Itoa(p.pid)+")")
}
