package nodehttp

import (
	"fmt"
	"os"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// Clients that have stopped reading are found by looking at every connection now and then. A
// timer for each would add memory to every connection, and time to every write.
const looksPerSendTimeout = 4

var errStalled = fmt.Errorf("nodehttp: the client has stopped reading: %w", os.ErrDeadlineExceeded)

// A stall is a connection's state while it has output that waits.
type stall struct {
	sent  int64
	looks int // since sent last changed
}

func (s *Server) watchSends() {
	if s.options.SendTimeout > 0 && s.sendWatch == nil {
		interval := min(s.options.SendTimeout/looksPerSendTimeout, nodeish.MaxDelay)
		s.rt.RootScope().Run(func() { s.sendWatch = s.rt.SetInterval(interval, s.dropStalled).Unref() })
	}
}

func (s *Server) stopWatchingSends() {
	s.sendWatch.Clear()
	s.sendWatch, s.stalls = nil, nil
}

func (s *Server) dropStalled() {
	if s.newest == nil {
		s.stopWatchingSends()
		return
	}
	stalls := map[*serverConn]stall{}
	for c := s.newest; c != nil; c = c.older {
		if c.socket.WritableLength() == 0 {
			continue
		}
		now := stall{sent: c.socket.BytesWritten() - int64(c.socket.Handle().WriteQueueSize())}
		if before, known := s.stalls[c]; known && before.sent == now.sent {
			now.looks = before.looks + 1
		}
		stalls[c] = now
	}
	s.stalls = stalls
	for c, stall := range stalls {
		if stall.looks == looksPerSendTimeout {
			if c.current != nil {
				c.current.interrupt(aborted(errStalled))
			}
			c.closing = true
			c.socket.Reset() // a close would leave the system holding what it has taken
			s.reportClient(errStalled)
		}
	}
}
