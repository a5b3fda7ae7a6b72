package nodehttp

import (
	"bytes"
	"cmp"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/http1"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

// A clientConn is the protocol on a client's socket.
type clientConn struct {
	pool         *pool
	socket       *nodenet.Socket
	current      *ClientRequest
	decoder      http1.Decoder
	idleTimer    *nodeish.Timer // keeps running during a request, and is ignored if it fires then
	keep         time.Duration  // idleTimer's delay
	older, newer *clientConn    // links in the pool's list of idle connections
	used         bool
	consuming    bool
}

func (c *clientConn) Data(p []byte) {
	req := c.current
	if req == nil {
		c.fail(nil) // data has come although no request is in progress
		return
	}
	req.heard, c.consuming = true, true
	var err error
	for len(p) > 0 && err == nil && c.current == req {
		switch res := req.response; {
		case res == nil:
			p, err = c.readHead(req, p)
		case !res.Complete():
			p, err = res.body.feed(&c.decoder, p)
		default: // extra bytes would be mistaken for the next response, so do not reuse the connection
			p, req.last = nil, true
		}
	}
	c.consuming = false
	switch {
	case c.current != req:
	case err != nil:
		c.fail(err)
	case req.response != nil && !req.response.Complete() && req.response.body.full:
		c.socket.Pause()
	default:
		c.retire()
	}
}

func (c *clientConn) readHead(req *ClientRequest, p []byte) (rest []byte, err error) {
	var event http1.Event
	rest, err = c.decoder.Next(p, &event)
	head := &event.Head
	switch {
	case err != nil:
		return nil, unreadable(err)
	case event.Kind != http1.HeadEvent:
		return nil, nil
	case head.OtherCoding:
		return nil, errOtherCoding
	case head.Status == http.StatusSwitchingProtocols && !req.header.has("Upgrade"):
		return nil, malformed("101 answers a request that asked for no upgrade")
	}
	res := &ClientResponse{Status: head.Status, Reason: head.Reason, Proto: head.Proto, request: req}
	res.keepsAlive, res.upgraded = head.KeepAlive, head.Upgrade
	res.incoming = incoming{fields: head.Fields, length: head.Length, socket: c.socket}
	if res.Status < 200 && !head.Upgrade {
		req.inform(res)
		return rest, nil
	}
	refused := res.Status >= 300 && req.ended && c.socket.WritableLength() > 0
	req.response = res
	req.last = req.last || !head.KeepAlive || refused || req.awaitsContinue && !req.ended
	switch {
	case head.Upgrade:
		res.whole, c.current = []byte{}, nil
		req.abort(ErrAborted)
		c.pool.remove(c)
		release(c.socket, rest)
	case res.length == 0:
		res.whole = []byte{}
	case 0 < res.length && res.length <= int64(len(rest)):
		rest, err = c.decoder.Next(rest, &event)
		res.whole = bytes.Clone(event.Data)
	default:
		c.pool.client.rt.RunWith(req.context(), func() { res.makeBody(req) })
	}
	if req.askedForGzip && !head.Upgrade {
		res.noteGzip()
	}
	req.announce()
	return rest, err
}

func (req *ClientRequest) inform(res *ClientResponse) {
	if res.Status == http.StatusContinue {
		req.awaitsContinue = false
	}
	rt := req.socket.Runtime()
	for f := range req.onInformation.All() {
		rt.RunWith(req.context(), func() { contain(rt, func() { f(res) }) })
	}
}

// retire frees the connection if the exchange is over.
func (c *clientConn) retire() {
	switch req := c.current; {
	case c.consuming || req == nil || req.finishing || req.response == nil || !req.response.Complete():
	case req.ended && c.socket.WritableLength() > 0 && (!req.last || req.response.Status < 300):
		c.finishUpload(req)
	case req.last || c.socket.Destroyed():
		c.fail(aborted(c.socket.Err()))
	case req.ended:
		c.current = nil
		c.socket.Resume()
		c.pool.release(c, keepTime(req.response, c.pool.client.options.IdleTimeout))
	}
}

// finishTimeout is how long a server that has answered may go without reading the rest of
// the upload.
const finishTimeout = 30 * time.Second

// finishUpload keeps the connection from the pool until the request has gone.
func (c *clientConn) finishUpload(req *ClientRequest) {
	req.finishing = true
	c.socket.SetTimeout(cmp.Or(c.socket.Timeout(), finishTimeout))
	c.pool.client.rt.RunWith(req.context(), func() {
		c.socket.Flush().OnSettled(func(_ nodeish.Void, err error) {
			if req.finishing = false; err == nil { // on failure, Close or Timeout reports the cause
				c.retire()
			}
		})
	})
}

// keepTime lowers limit to stay within the server's "Keep-Alive: timeout=N".
func keepTime(res *ClientResponse, limit time.Duration) time.Duration {
	for name, value := range res.fields.All() {
		if kindOf(name) != keepAliveField {
			continue
		}
		for parameter := range strings.SplitSeq(value, ",") {
			text, found := strings.CutPrefix(strings.TrimSpace(parameter), "timeout=")
			if seconds, err := strconv.ParseUint(text, 10, 31); found && err == nil {
				limit = min(limit, time.Duration(seconds)*time.Second-keepAliveMargin)
			}
		}
	}
	return min(limit, nodeish.MaxDelay)
}

// fail closes the connection, and gives err to whatever is incomplete.
func (c *clientConn) fail(err error) {
	req := c.current
	if c.current = nil; req != nil && req.ended && c.socket.WritableLength() > 0 {
		req.fail(err) // otherwise its body would seem to have been sent
	}
	c.socket.Destroy(nil)
	c.pool.remove(c)
	if req == nil {
		return
	}
	req.abort(err)
	if req.response != nil {
		req.response.body.abort(err)
	} else {
		req.failure = err
		req.announce()
	}
}

func (c *clientConn) End() {
	req := c.current
	if req == nil || req.response == nil || c.decoder.Finish() != nil {
		c.fail(ErrAborted)
		return
	}
	if !req.response.Complete() {
		req.response.body.end()
	}
	req.last = true
	c.retire()
}

func (c *clientConn) Drain() {
	if c.current != nil {
		c.current.drained()
	}
}

func (c *clientConn) Timeout() {
	if c.current != nil {
		c.fail(aborted(os.ErrDeadlineExceeded))
	}
}

func (c *clientConn) keptTooLong() {
	if c.current == nil {
		c.fail(nil)
	}
}

func (c *clientConn) Close(err error) { c.fail(aborted(err)) }
