package uv

import (
	"errors"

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

	// onConnection accepts the waiting connection, or reports why there is none.
	onConnection func(cause error)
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

// connect has start submit a connect request. checkConnect comes first.
func (s *stream) connect(done func(error), start func(cbridge.ID) int) error {
	if err := s.submit(opConnect, s.loop.core.Capture(), done, start); err != nil {
		s.phase = streamFailed
		return err
	}
	s.phase, s.setup = streamConnecting, &streamSetup{}
	return nil
}

// connectEnded releases the held calls, ahead of any that done makes.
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

// listen calls f with each connection, for which accept makes a new stream.
// Users cannot offer one of their own: libuv asserts on a stream of another
// loop, and stalls for good on one that is open.
func listen[S Stream](s *stream, backlog int, accept func() (S, error), f func(S, error)) error {
	var err error
	switch {
	case !s.open():
		err = ErrClosed
	case f == nil:
		err = errNilCallback
	case s.phase == streamNew:
		err = refuse(EINVAL, "the stream is not bound; call Bind first")
	case s.phase != streamBound:
		err = s.phaseError()
	default:
		if backlog < 1 || backlog > 1<<16 {
			backlog = cbridge.MaxBacklog
		}
		err = errorOf(s.c.Listen(backlog))
	}
	if err != nil {
		return s.fail("listen", err)
	}
	s.phase, s.scope = streamListening, s.loop.core.Capture()
	var lastFailure error
	s.setup = &streamSetup{onConnection: func(cause error) {
		var conn S
		if cause == nil {
			conn, cause = accept()
		}
		// Out of descriptors, libuv repeats the same failure in a tight loop.
		repeated := cause != nil && errors.Is(cause, lastFailure)
		lastFailure = cause
		if !repeated {
			s.loop.core.Invoke(s.scope, func() { f(conn, s.fail("accept", cause)) })
		}
	}}
	return nil
}

// acceptInto moves the waiting connection into the new stream client, and
// closes client if that fails.
func (s *stream) acceptInto(client *stream) error {
	client.scope = s.scope
	if err := errorOf(s.c.Accept(client.c)); err != nil {
		client.Close(nil)
		return err
	}
	client.phase = streamConnected
	return nil
}
