package nodehttp

import "github.com/uvgo-dev/uvgo/nodeish/stream"

// A ClientResponse is what a client has received. Read its body to the end or destroy it, or
// else a long body keeps the connection busy and the loop alive.
//
// After 101, or 2xx to CONNECT, the body is empty and the socket is the caller's,
// who reads the new protocol from it and must handle its errors and end it.
type ClientResponse struct {
	Status int
	Reason string // the text after the status
	Proto  string // "HTTP/1.1" or "HTTP/1.0"
	incoming

	request *ClientRequest
	whole   []byte      // a body that came with the head, until it is taken or has a stream
	gunzip  *gunzipBody // nil unless the body is to be decompressed

	keepsAlive, upgraded bool // as the head says
}

// URL returns the URL that gave this response, which is the last one if redirects
// were followed. It is normalised, and has no credentials or fragment.
func (res *ClientResponse) URL() string {
	to, _ := parseURL(res.request.url) // the request was made from it
	return to.base() + to.target
}

// Decompressed reports whether Body undoes gzip; see [ClientOptions.MaxGunzipBytes].
// Header then lacks Content-Encoding and Content-Length, and ContentLength is -1.
func (res *ClientResponse) Decompressed() bool { return res.gunzip != nil }

// Body returns the body, without its framing. If the connection breaks first, the
// stream fails with [ErrAborted]. Destroying it early gives the connection up.
func (res *ClientResponse) Body() stream.Readable {
	if res.gunzip != nil {
		return res.gunzip.open(res)
	}
	return res.bodyAsSent()
}

func (res *ClientResponse) bodyAsSent() stream.Readable {
	if res.body == nil {
		res.socket.Runtime().RunWith(res.request.context(), func() {
			res.makeBody(nil)
			stream.ControlOf(&res.body.stream).Push(res.whole)
			res.body.end()
		})
		res.whole = nil
	}
	return &res.body.readable
}

// TakeBody returns the body without the cost of making a stream, if it has a length and all
// of it came with the head, as a short one usually does. Body is then empty. It reports
// false for any other body, for one to be decompressed, and after a call of Body or
// TakeBody.
func (res *ClientResponse) TakeBody() (body []byte, ok bool) {
	res.socket.Destroyed() // panics on another goroutine
	if res.gunzip != nil {
		return nil, false
	}
	body, res.whole = res.whole, nil
	return body, body != nil
}
