package uv

import (
	"syscall"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// childState is empty, because on Windows the handle is libuv's own uv_process_t.
type childState struct{} //nolint:unused // Process embeds it

func (p *Process) start(loop *Loop, options *cbridge.SpawnOptions, stdio []childStdio) error {
	native := make([]cbridge.ChildStdio, len(stdio))
	for i, s := range stdio {
		if s.pipe != nil {
			native[i] = cbridge.CreatedStdio(s.pipe.c, s.childReads, s.childWrites)
		} else if s.duplicate != nil {
			native[i] = cbridge.InheritedStdio(s.inherited)
		}
	}
	err := p.init(loop, p, "process", func(l *cbridge.Loop, id cbridge.ID) (h cbridge.Handle, code int) {
		h, p.pid = cbridge.Spawn(l, id, options, native)
		return h, p.pid
	})
	return firstError(errorOf(p.pid), err)
}

func (p *Process) kill(sig syscall.Signal) error { return errorOf(p.c.Kill(int(sig))) }

func (p *Process) collect(event cbridge.Event) (status ExitStatus, exited bool) {
	if event.Status < 0 {
		return ExitStatus{Code: -1, Signal: syscall.Signal(-event.Status)}, true
	}
	return ExitStatus{Code: int(event.Status)}, true
}
