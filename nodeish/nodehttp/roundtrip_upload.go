package nodehttp

import (
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/http1"
)

// These times are those of http.DefaultTransport.
const (
	// continueTimeout is how long a body is held back for "Expect: 100-continue".
	continueTimeout = time.Second
	// probeTimeout is how long a head waits to learn whether its body is empty.
	probeTimeout = 200 * time.Millisecond
)

// startUpload sends the request. Call answered with the response, or with nil if none will come.
func (t *trip) startUpload(req *ClientRequest) (answered func(*ClientResponse)) {
	r, rt := t.request, t.client.rt
	if !hasBody(r) {
		_ = req.Send(nil) // the response reports any failure
		return func(*ClientResponse) {}
	}
	length, trailer := bodyLength(r), &r.Trailer
	start := func() {
		if !t.uploading.Swap(true) {
			go t.upload(req, length, trailer)
		}
	}
	if http1.HasToken(req.Header().Get("Expect"), "100-continue") {
		req.FlushHeaders()
		stopListening, timer := req.OnContinue(start), rt.SetTimeout(continueTimeout, start)
		return func(res *ClientResponse) {
			stopListening()
			if timer.Clear(); res != nil && res.Status < http.StatusMultipleChoices && !res.Complete() {
				start()
			}
		}
	}
	start()
	// If the body is in memory, the head waits for its first bytes, so that both go in one
	// write. It also waits if the body may turn out to be empty, because some servers refuse
	// a chunked GET. Otherwise the head is sent now, since the body's producer may be
	// waiting for the server's answer.
	usuallyHasBody := req.method == http.MethodPost || req.method == http.MethodPut || req.method == http.MethodPatch
	if r.GetBody == nil && (usuallyHasBody || length > 0) {
		req.FlushHeaders()
		return func(*ClientResponse) {}
	}
	timer := rt.SetTimeout(probeTimeout, req.FlushHeaders)
	return func(*ClientResponse) { timer.Clear() }
}

// upload runs on a goroutine of its own, and reads no faster than the server does.
func (t *trip) upload(req *ClientRequest, length int64, trailer *http.Header) {
	defer t.closeBody()
	size := int64(32 << 10)
	if length >= 0 {
		size = min(size-1, length) + 1 // room to see that a body is too long
	}
	buffer := make([]byte, size)
	for total, sent := int64(0), false; t.ctx.Err() == nil; {
		n, err := t.body.Read(buffer)
		total += int64(n)
		atEnd := err == io.EOF //nolint:errorlint // an error that wraps it is a failure
		switch {
		case err != nil && !atEnd:
			t.end(fmt.Errorf("nodehttp: cannot read the request's body: %w", err))
			return
		case length >= 0 && total > length:
			t.end(errLongBody)
			return
		case sent:
		case atEnd || total == length: // the server may answer before the next Read returns
			var fields Header
			if length < 0 {
				fields = fromGoHeader(*trailer)
			}
			sent, err = true, t.onLoop(func() error { return endWith(req, buffer[:n], fields) })
		case n > 0:
			err = t.onLoop(func() error { return writeAndWait(req, buffer[:n]) })
		}
		if atEnd || err != nil { // the response tells why a write failed
			return
		}
	}
}

func (t *trip) onLoop(f func() error) error {
	_, err := nodeish.Call(t.ctx, t.client.rt, func() (nodeish.Void, error) { return nodeish.Void{}, f() })
	return err
}

func writeAndWait(req *ClientRequest, p []byte) (err error) {
	if body := req.Body(); !body.Write(p) {
		_, err = body.Flush().Await()
	}
	return err
}

func endWith(req *ClientRequest, p []byte, trailer Header) error {
	for _, f := range trailer {
		if err := req.AddTrailer(f.Name, f.Value); err != nil {
			if req.err == nil { // a connection that has broken may still hold a response
				req.Abort(err)
			}
			return err
		}
	}
	return req.Send(p)
}
