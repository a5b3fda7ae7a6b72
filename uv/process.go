package uv

import (
	"os"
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
	childState //nolint:unused // it is empty on Windows
	program    string
	pid        int
	pipes      []*Pipe
	onExit     func(ExitStatus)
	exited     bool
}

// An ExitStatus says how a child ended.
type ExitStatus struct {
	Code   int       // the exit code, or -1 if a signal ended the child or other code collected its status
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
// On Unix it installs no signal handler and collects only its own children, so it
// works beside os/exec and os/signal. It fails while SIGCHLD is ignored. The child
// starts with every signal unblocked and at its default action.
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
			pipe.phase, pipe.readEnded, pipe.writeEnded = streamConnected, !stdio.childWrites, !stdio.childReads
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
	stdio := make([]childStdio, len(options.Stdio))
	p.pipes = make([]*Pipe, len(stdio))
	for i, wanted := range options.Stdio {
		stdio[i].Stdio = wanted
		if wanted.childReads || wanted.childWrites {
			if p.pipes[i], err = newPipe(loop, wanted.ipc); err != nil {
				return err
			}
			stdio[i].pipe = p.pipes[i]
		} else if wanted.duplicate != nil {
			if stdio[i].inherited, err = wanted.inheritable(loop); err != nil {
				return err
			}
			defer stdio[i].inherited.Close()
		}
	}
	return options.explain(p.start(loop, native, stdio))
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
		err = p.kill(number)
	}
	return opError("kill", p.program, err)
}

func (p *Process) notify(event cbridge.Event) {
	if p.state != handleOpen { // an earlier callback of this iteration has closed it
		return
	}
	var status ExitStatus
	if status, p.exited = p.collect(event); p.exited && p.onExit != nil {
		p.loop.core.Invoke(p.scope, func() { p.onExit(status) })
	}
}

func (p *Process) describe() loopcore.Resource {
	return p.resource("process", p.program+" (pid "+strconv.Itoa(p.pid)+")")
}
