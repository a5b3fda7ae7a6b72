//go:build unix

package uv

import (
	"cmp"
	"errors"
	"os"
	"strings"
	"syscall"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// childState is what a Process needs on Unix, where its C handle is a poll.
type childState struct {
	// ended becomes readable when the child ends. It is open while watching is true.
	ended    cbridge.Descriptor
	watching bool
}

var errSIGCHLDIgnored = refuse(EINVAL, "SIGCHLD is ignored, so no exit could be seen; undo signal.Ignore with signal.Notify")

// openPIDFD is a variable so that tests on Linux can take the path of systems that have
// no pidfd.
var openPIDFD = cbridge.OpenPIDFD

func (p *Process) start(loop *Loop, options *cbridge.SpawnOptions, stdio []childStdio) error {
	if cbridge.SIGCHLDIsIgnored() {
		return errSIGCHLDIgnored
	}
	fds := make([]cbridge.Descriptor, len(stdio))
	for i, s := range stdio {
		switch {
		case s.pipe != nil:
			childEnd, err := s.pipe.openToChild()
			if err != nil {
				return err
			}
			defer childEnd.Close()
			fds[i] = childEnd
		case s.duplicate != nil:
			fds[i] = s.inherited
		default:
			fds[i] = cbridge.NoDescriptor
		}
	}

	// This pipe signals the exit if there is no pidfd. It is made before the child
	// starts, so that a lack of descriptors cannot leave a child that nothing watches.
	notice, code := cbridge.PipePair()
	if code < 0 {
		return Errno(code)
	}
	if p.pid = cbridge.StartChild(options, searchPaths(options.File, options.Env), fds); p.pid < 0 {
		notice[0].Close()
		notice[1].Close()
		return Errno(p.pid)
	}
	p.ended = readableAtExit(p.pid, notice)
	err := p.init(loop, p, "process", func(l *cbridge.Loop, id cbridge.ID) (cbridge.Handle, int) {
		return cbridge.NewExitWatch(l, id, p.ended)
	})
	if p.watching = err == nil; !p.watching { // memory has run out
		p.ended.Close()
		_ = p.kill(syscall.SIGKILL) // there is nothing else to try
		go reap(p.pid)
	}
	return err
}

// openToChild connects a new pipe to a socket, which it returns.
func (p *Pipe) openToChild() (cbridge.Descriptor, error) {
	ends, code := cbridge.SocketPair()
	if code < 0 {
		return 0, Errno(code)
	}
	if code := p.c.OpenPipe(ends[0]); code < 0 {
		ends[1].Close()
		return 0, Errno(code)
	}
	_ = syscall.SetNonblock(int(ends[1]), false) // it fails only for a bad descriptor
	return ends[1], nil
}

// searchPaths lists the files that program may mean to a child with that
// environment. The child tries them itself, as its own user and in its own directory.
func searchPaths(program string, env []string) (paths []string) {
	if strings.Contains(program, "/") {
		return []string{program}
	}
	dirs := "/bin:/usr/bin"
	for _, entry := range env {
		if value, ok := strings.CutPrefix(entry, "PATH="); ok {
			dirs = value
		}
	}
	for dir := range strings.SplitSeq(dirs, ":") {
		paths = append(paths, cmp.Or(dir, ".")+"/"+program)
	}
	return paths
}

// readableAtExit takes pipe over, and returns a descriptor that is readable once
// the child has ended. Without a pidfd, that costs a thread.
func readableAtExit(pid int, pipe [2]cbridge.Descriptor) cbridge.Descriptor {
	if pidfd, ok := openPIDFD(pid); ok {
		pipe[0].Close()
		pipe[1].Close()
		return pidfd
	}
	go func() {
		cbridge.AwaitExit(pid)
		pipe[1].Close()
	}()
	return pipe[0]
}

func (p *Process) kill(sig syscall.Signal) error {
	if !cbridge.IsChild(p.pid) {
		return ESRCH
	}
	if code, failed := errors.AsType[syscall.Errno](syscall.Kill(p.pid, sig)); failed {
		return Errno(-int(code))
	}
	return nil
}

func (p *Process) collect(cbridge.Event) (status ExitStatus, exited bool) {
	var raw syscall.WaitStatus
	switch pid, err := syscall.Wait4(p.pid, &raw, syscall.WNOHANG, nil); {
	case err != nil: // other code has collected the status
		status = ExitStatus{Code: -1}
	case pid == 0 || raw.Stopped(): // a debugger still holds the child
		return ExitStatus{}, false
	case raw.Signaled():
		status = ExitStatus{Code: -1, Signal: raw.Signal()}
	default:
		status = ExitStatus{Code: raw.ExitStatus()}
	}
	p.stopWatching()
	return status, true
}

// stopWatching closes the descriptor that signalled the exit, without waiting for the
// user's Close. Its poll handle must go first, and a Process needs some C handle to
// close later, so a stopped timer takes that place.
func (p *Process) stopWatching() {
	inactive, code := cbridge.Timer.New(p.loop.core.Native, p.id)
	if code < 0 {
		p.c.StopPoll()
		return
	}
	inactive.SetRef(p.c.HasRef())
	p.c.DiscardExitWatch()
	p.ended.Close()
	p.c, p.watching = inactive, false
}

func (p *Process) shut() {
	if p.state != handleOpen {
		return
	}
	p.handle.shut()
	if p.watching {
		p.ended.Close()
	}
	if !p.exited && cbridge.IsChild(p.pid) {
		go reap(p.pid)
	}
}

// reap waits for a child whose status nobody wants, so that it leaves no zombie.
func reap(pid int) {
	child, _ := os.FindProcess(pid) // cannot fail on Unix
	_, _ = child.Wait()
}
