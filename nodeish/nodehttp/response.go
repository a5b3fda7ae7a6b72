package nodehttp

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/uvgo-dev/uvgo/nodeish/http1"
)

// A Response is a server's answer: 200, until it is told otherwise. Date,
// Connection, Keep-Alive and the framing are added unless they are set. The body
// is dropped for HEAD, 204 and 304.
type Response struct{ outgoing }

func (res *Response) exchange() *exchange { return res.sender.(*exchange) }

// Status returns the status code.
func (res *Response) Status() int { return int(res.exchange().status) }

// SetStatus sets the status code, from 200 to 999. It fails as SetHeader does.
func (res *Response) SetStatus(status int) error { return res.WriteHead(status, nil) }

// SetReason replaces the standard text after the status code (statusMessage). It
// fails as SetHeader does.
func (res *Response) SetReason(reason string) error {
	if !http1.ValidValue(reason) {
		return fmt.Errorf("%w: the reason has a character that is not allowed", ErrInvalidHead)
	}
	err := res.editable()
	if err == nil {
		res.needExtras().reason = reason
	}
	return err
}

// WriteHead sets the status code and the fields of header, which replace those of
// the same names. The head goes out with the body, and can be changed until then.
// It fails as SetHeader does.
func (res *Response) WriteHead(status int, header Header) error {
	if err := res.editable(); err != nil {
		return err
	}
	if status < 200 || status > 999 {
		return fmt.Errorf("%w: %d is not the status of a final response", ErrInvalidHead, status)
	}
	if err := res.header.merge(header, true); err != nil {
		return err
	}
	res.exchange().status = uint16(status)
	return nil
}

// Aborted reports whether the client left, or was cut off, before the response ended.
func (res *Response) Aborted() bool {
	return (res.exchange().clientLeft || res.socket.Err() != nil) && !res.ended
}

// OnAbort calls f if, from now on, the client leaves or is cut off before the
// response has ended, so that work for it can be stopped ('close' before 'finish').
// The error matches [ErrAborted].
func (res *Response) OnAbort(f func(error)) (remove func()) {
	return res.needExtras().onAbort.On(res.socket.Runtime(), f)
}

// WriteContinue asks for a body that the client holds back; see [Server.OnCheckContinue].
func (res *Response) WriteContinue() error {
	return res.WriteInformation(http.StatusContinue, nil)
}

// WriteInformation sends an interim response, such as 103 Early Hints, unless the
// client speaks HTTP/1.0. For 101 see [Server.OnUpgrade]. It fails as SetHeader
// does, or if the connection has broken.
func (res *Response) WriteInformation(status int, header Header) error {
	if status < 100 || status > 199 || status == http.StatusSwitchingProtocols {
		return fmt.Errorf("%w: %d is not the status of an interim response", ErrInvalidHead, status)
	}
	var list fieldList
	invalid := list.merge(header, false)
	if err := errors.Join(invalid, res.editable(), res.writable()); err != nil || res.exchange().req.Proto == "HTTP/1.0" {
		return err
	}
	res.payContinue()
	res.socket.Write(bareHead(status, list.fields...))
	if status == http.StatusContinue {
		res.exchange().awaitsContinue = false
	}
	return nil
}

// payContinue sends 100 Continue, if the server has put off sending it.
func (m *outgoing) payContinue() {
	if m.owesContinue {
		m.owesContinue = false
		m.socket.Write(bareHead(http.StatusContinue))
	}
}

// bareHead returns a head that has no framing, and only the given fields.
func bareHead(status int, fields ...http1.Field) []byte {
	var encoder http1.Encoder
	encoder.ReplyTo(http.MethodHead, "HTTP/1.1")
	b := encoder.Response(nil, status, standardReason(status), http1.UnknownLength)
	for _, f := range fields {
		b = encoder.Field(b, f)
	}
	b, _ = encoder.EndHead(b) // the callers have checked the status and the fields
	return b
}

func standardReason(status int) string {
	if text := http.StatusText(status); text != "" {
		return text
	}
	return "Unknown Status Code"
}
