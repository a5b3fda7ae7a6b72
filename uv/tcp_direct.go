package uv

import (
	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/direct"
)

// mostReadsAtOnce is libuv's limit, which keeps a fast sender from starving the loop.
const mostReadsAtOnce = 32

// isDirect reports whether Go can read and write the connected stream's socket by
// itself, through package direct.
func (s *stream) isDirect() bool {
	if direct.Available && s.socket == 0 {
		s.socket = int32(s.c.TCPDescriptor())
	}
	return s.socket > 0
}

// readAll reads the streams that libuv has found readable, in place of libuv.
func (l *Loop) readAll(readable []cbridge.ID) {
	core, buffer := l.core, l.core.Native.ReadBuffer
	for _, id := range readable {
		s := &l.table.Get(id).(*TCP).stream
		for reads := 0; reads < mostReadsAtOnce && s.onRead != nil && s.isDirect(); reads++ {
			count := direct.Receive(s.socket, buffer)
			if count == cbridge.EAGAIN || count == cbridge.EINTR {
				break
			}
			core.CountEvent(cbridge.EventRead)
			if l.table.sites != nil {
				l.table.announce(id)
			}
			switch f := s.onRead; {
			case count == 0:
				s.c.ReadStop()
				s.endReading(cbridge.EOF)
			case count < 0:
				s.c.ReadStop()
				s.endReading(Errno(count))
			default:
				core.Invoke(s.scope, func() { f(buffer[:count:count], nil) })
			}
			if count < len(buffer) {
				break // the socket is empty
			}
		}
	}
}
