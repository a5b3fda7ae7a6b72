package uv

import (
	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// streamSetup is the state of a stream that is connecting or listening. It is
// kept apart so that an established connection does not pay for it.
type streamSetup struct {
	// Calls made while connecting wait here: Linux would queue a write and lose
	// a shutdown, and Windows would refuse both.
	held      []heldRequest
	heldBytes int
	// closePending means that uv_close waits for the end of the connect.
	closePending bool

	listener cbridge.Listener
	// onConnection accepts the waiting connection, or reports why there is none.
	onConnection func(cause error)
	paused       bool
	putOff       []error // connections and failures that came while paused, as they do on Windows
}

type heldRequest struct {
	op    streamOp
	data  []byte
	scope *loopcore.Scope
	done  func(error)
}

func (s *stream) holdWrite(data []byte, scope *loopcore.Scope, done func(error)) {
	s.setup.held = append(s.setup.held, heldRequest{opWrite, data, scope, done})
	s.setup.heldBytes += len(data)
}

// checkConnect returns why the stream cannot connect.
func (s *stream) checkConnect() error {
	switch {
	case !s.open():
		return ErrClosed
	case s.phase != streamNew && s.phase != streamBound:
		return s.phaseError()
	}
	return nil
}

// connect calls start to submit a connect request. Call checkConnect first.
func (s *stream) connect(done func(error), start func(cbridge.ID) int) error {
	if err := s.submit(opConnect, s.loop.core.Capture(), done, start); err != nil {
		s.phase = streamFailed
		return err
	}
	s.phase, s.setup = streamConnecting, &streamSetup{}
	return nil
}

// connectEnded starts or fails the writes and shutdown that were waiting for the
// connection. It calls done after that, so that they stay ahead of any that done makes.
func (s *stream) connectEnded(scope *loopcore.Scope, done func(error), cause error) {
	if s.state != handleOpen {
		cause = ECANCELED
	}
	if s.setup.closePending {
		s.c.Close()
	}
	held := s.setup.held
	s.phase, s.setup = streamConnected, nil
	if cause == nil && s.onRead != nil {
		cause = errorOf(s.c.ReadStart())
	}
	if cause != nil {
		s.phase, s.onRead = streamFailed, nil
	}
	for _, r := range held {
		err := cause
		if err == nil && r.op == opWrite {
			err = s.write(r.data, r.scope, r.done)
		} else if err == nil {
			err = s.submit(opShutdown, r.scope, r.done, s.c.Shutdown)
		}
		if err != nil {
			s.completeLater(r.scope, r.done, s.fail(string(r.op), err))
		}
	}
	s.loop.complete(scope, done, s.fail("connect", cause))
}
