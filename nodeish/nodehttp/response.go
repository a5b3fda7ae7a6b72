package nodehttp

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/valyala/fasthttp"
	"golang.org/x/net/http/httpguts"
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
	if !httpguts.ValidHeaderFieldValue(reason) {
		return fmt.Errorf("%w: the reason has a character that is not allowed", ErrInvalidHead)
	}
	err := res.editable()
	if err == nil {
		res.exchange().needExtras().reason = reason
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
	if len(header) > 0 {
		kept := res.header
		if len(kept) > 0 { // a copy, so that a failure changes nothing
			kept = slices.DeleteFunc(res.Header(), func(f Field) bool { return header.Has(f.Name) })
		}
		merged, err := kept.with(header)
		if err != nil {
			return err
		}
		res.header = merged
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
	return res.exchange().needExtras().onAbort.On(res.socket.Runtime(), f)
}

// WriteContinue asks for a body that the client holds back; see [Server.OnCheckContinue].
func (res *Response) WriteContinue() error {
	return res.WriteInformation(fasthttp.StatusContinue, nil)
}

// WriteInformation sends an interim response, such as 103 Early Hints, unless the
// client speaks HTTP/1.0. For 101 see [Server.OnUpgrade]. It fails as SetHeader
// does, or if the connection has broken.
func (res *Response) WriteInformation(status int, header Header) error {
	if status < 100 || status > 199 || status == fasthttp.StatusSwitchingProtocols {
		return fmt.Errorf("%w: %d is not the status of an interim response", ErrInvalidHead, status)
	}
	_, invalid := Header(nil).with(header)
	if err := errors.Join(invalid, res.editable(), res.writable()); err != nil || res.exchange().req.http10 {
		return err
	}
	b := appendStatusLine(nil, status, "")
	for _, f := range header {
		b = f.appendTo(b)
	}
	res.socket.Write(append(b, "\r\n"...))
	if status == fasthttp.StatusContinue {
		res.exchange().awaitsContinue = false
	}
	return nil
}

func appendStatusLine(b []byte, status int, reason string) []byte {
	if status == fasthttp.StatusOK && (reason == "" || reason == "OK") {
		return append(b, "HTTP/1.1 200 OK\r\n"...)
	}
	if reason == "" {
		reason = fasthttp.StatusMessage(status)
	}
	b = strconv.AppendInt(append(b, "HTTP/1.1 "...), int64(status), 10)
	return append(append(append(b, ' '), reason...), "\r\n"...)
}
