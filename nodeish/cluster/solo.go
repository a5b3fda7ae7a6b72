package cluster

import (
	"fmt"
	"os"

	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/uv"
)

// A solo runs the main function on the primary's own loop, when there are no
// workers. It has no part in accepting or serving.
type solo struct{ primary *Primary }

func (s *solo) start() {
	p := s.primary
	nodenet.SetProvider(p.rt, nodenet.Provider{Listening: func(server *nodenet.Server, listener nodenet.Listener) {
		agentOf(p.rt).track(server, listener)
		if address, ok := addressOf(listener); ok {
			p.rt.NextTick(func() { p.emitListening(address) })
		}
	}})
	p.job.main(p.rt)
}

func addressOf(listener nodenet.Listener) (address string, ok bool) {
	switch l := listener.(type) {
	case *uv.TCP:
		addr, err := l.LocalAddr()
		return addr.String(), err == nil
	case *uv.Pipe:
		name, err := l.LocalName()
		return name, err == nil
	}
	return "", false
}

func (s *solo) stop() {
	p := s.primary
	p.rt.SetTimeout(p.job.StopTimeout, func() {
		s.abort(fmt.Errorf("it did not stop within %v: %w", p.job.StopTimeout, os.ErrDeadlineExceeded))
	}).Unref()
	agentOf(p.rt).stop()
}

func (s *solo) abort(cause error) {
	p := s.primary
	p.err = fmt.Errorf("cluster: the main function: %w", cause)
	p.rt.Exit(p.rt.ExitCode())
}
