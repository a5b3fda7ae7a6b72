package nodehttp

import "github.com/uvgo-dev/uvgo/nodeish"

// A handlerHold keeps the loop alive while a server has http.Handlers running.
type handlerHold struct {
	running   int
	release   func()
	abandoned bool
}

func (s *Server) handlerHold() *handlerHold {
	if s.handlers == nil {
		s.handlers = &handlerHold{release: func() {}}
	}
	return s.handlers
}

func (h *handlerHold) add(rt *nodeish.Runtime) {
	if h.running++; h.running == 1 && !h.abandoned {
		h.release = rt.Hold()
	}
}

func (h *handlerHold) remove() {
	if h.running--; h.running == 0 {
		h.release()
	}
}

// abandonHandlers lets the loop end without the handlers that have been started so far.
func (s *Server) abandonHandlers() {
	if h := s.handlers; h != nil {
		h.abandoned, s.handlers = true, nil
		h.release()
	}
}
