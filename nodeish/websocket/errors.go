package websocket

import (
	"errors"
	"fmt"

	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
)

// A CloseCode says why a connection closes. An application may use 3000 to 4999 too.
type CloseCode int

// The codes of RFC 6455 and of IANA's registry.
const (
	CloseNormal            CloseCode = 1000
	CloseGoingAway         CloseCode = 1001
	CloseProtocolError     CloseCode = 1002
	CloseUnsupportedData   CloseCode = 1003
	CloseNoStatus          CloseCode = 1005 // stands for a Close frame that has no code
	CloseAbnormal          CloseCode = 1006 // stands for no Close frame at all
	CloseInvalidData       CloseCode = 1007
	ClosePolicyViolation   CloseCode = 1008
	CloseTooLarge          CloseCode = 1009
	CloseExtensionRequired CloseCode = 1010
	CloseInternalError     CloseCode = 1011
	CloseServiceRestart    CloseCode = 1012
	CloseTryAgainLater     CloseCode = 1013
	CloseBadGateway        CloseCode = 1014
)

// sendable reports whether the code may stand in a Close frame.
func (code CloseCode) sendable() bool {
	return CloseNormal <= code && code <= CloseUnsupportedData ||
		CloseInvalidData <= code && code <= CloseBadGateway ||
		3000 <= code && code <= 4999
}

var (
	// ErrClosed means that the connection is closing or closed. Every [CloseError] matches it.
	ErrClosed = errors.New("websocket: the connection is closed")
	// ErrProtocol means that the peer broke the rules of framing.
	ErrProtocol = errors.New("websocket: protocol error")
	// ErrInvalidData means that text is not UTF-8, that compressed data is corrupt, or
	// that a code or reason does not fit in a Close frame.
	ErrInvalidData = errors.New("websocket: invalid data")
	// ErrTooLarge means that the peer's message passed [Options.MaxMessageSize].
	ErrTooLarge = errors.New("websocket: the message is too large")
	// ErrBacklog means that the peer fell more than [Options.MaxUnsent] behind in reading.
	ErrBacklog = errors.New("websocket: the peer has stopped reading")

	errNotUTF8 = fmt.Errorf("%w: the text is not UTF-8", ErrInvalidData)
)

// A CloseError says how a connection ended, whether well or badly. It matches
// [ErrClosed] and its Err.
type CloseError struct {
	// Code and Reason are the peer's if Err is nil. Otherwise they are what this end
	// told the peer, or Code is [CloseAbnormal] if it could tell nothing.
	Code   CloseCode
	Reason string
	// Err is nil after a closing handshake, and otherwise the cause.
	Err error
}

// Error gives the code, and the reason or the cause.
func (e *CloseError) Error() string {
	switch text := fmt.Sprintf("websocket: closed with %d", e.Code); {
	case e.Err != nil:
		return text + ": " + e.Err.Error()
	case e.Reason != "":
		return fmt.Sprintf("%s: %q", text, e.Reason)
	default:
		return text
	}
}

// Is reports whether target is [ErrClosed].
func (e *CloseError) Is(target error) bool { return target == ErrClosed }

// Unwrap returns Err.
func (e *CloseError) Unwrap() error { return e.Err }

func protocolError(reason string) *CloseError {
	return &CloseError{CloseProtocolError, reason, fmt.Errorf("%w: %s", ErrProtocol, reason)}
}

func invalidData(reason string) *CloseError {
	return &CloseError{CloseInvalidData, reason, fmt.Errorf("%w: %s", ErrInvalidData, reason)}
}

func tooLarge(limit int) *CloseError {
	reason := fmt.Sprintf("the limit is %d bytes", limit)
	return &CloseError{CloseTooLarge, reason, fmt.Errorf("%w: %s", ErrTooLarge, reason)}
}

// A HandshakeError means that an HTTP exchange did not become a WebSocket connection.
type HandshakeError struct {
	// Status and Header are those of the server's response.
	Status int
	Header nodehttp.Header
	// Reason says what was wrong.
	Reason string
}

// Error gives the reason and the status.
func (e *HandshakeError) Error() string {
	return fmt.Sprintf("websocket: handshake: %s (status %d)", e.Reason, e.Status)
}
