package stream

// A Protocol receives all of a stream's events without the cost of listeners or of copying
// the bytes; see [Base.SetProtocol]. Its methods run on the loop, ahead of any listeners. A
// panic in one destroys the stream, and is an uncaught error.
type Protocol interface {
	// Data borrows p, which is never empty, until it returns. Copy what you keep: the
	// next read of any stream on the loop may overwrite it.
	Data(p []byte)
	// End follows the last Data.
	End()
	// Drain says that the buffer has emptied after Write reported false.
	Drain()
	// Timeout says that a socket's idle timeout has passed. The socket stays open.
	Timeout()
	// Close comes last, and always. It is given the stream's error, if there is one, which
	// is then not uncaught.
	Close(err error)
}

// SetProtocol gives the stream's events to p, in place of an earlier protocol, and resumes
// the stream unless it was paused. Write, Pause, Resume and the rest work as before. Events
// that are past are not repeated, except Close.
//
// A nil p takes the protocol off, and data then waits for the next consumer. To hand
// a stream on in the middle of Data, set the next protocol or nil, and give the bytes
// that were not used to Unshift.
func (s *Base) SetProtocol(p Protocol) {
	switch {
	case !s.owned():
	case p == nil:
		s.protocol = nil
		s.clear(flowing | paused)
	case s.Closed():
		s.tick(func() { p.Close(s.err) })
	default:
		if s.protocol = p; !s.is(paused) {
			s.Resume()
		}
	}
}

// tellProtocol destroys the stream if call panics, since the protocol's state is unknown
// from then on.
func (s *Base) tellProtocol(call func()) {
	if err := s.hub.rt.Try(call); err != nil {
		s.Destroy(err)
		s.hub.rt.ReportUncaught(err)
	}
}
