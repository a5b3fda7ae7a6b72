package nodehttp

import (
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

// A clientConn is the tap on a client's socket.
type clientConn struct {
	pool      *pool
	socket    *nodenet.Socket
	current   *ClientRequest
	section   sectionReader
	idleTimer *nodeish.Timer // it and the socket's run on, and are ignored when they do not apply
	keep      time.Duration  // its delay
	used      bool
	consuming bool
}

func (c *clientConn) Data(p []byte) {
	req := c.current
	if req == nil {
		c.fail(nil) // nothing was asked
		return
	}
	req.heard, c.consuming = true, true
	var err error
	for len(p) > 0 && err == nil && c.current == req {
		switch res := req.response; {
		case res == nil:
			p, err = c.readHead(req, p)
		case !res.Complete():
			p, err = res.body.feed(p)
		default: // the surplus would pass for the next response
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
	client := c.pool.client
	var head survey
	if rest, err = c.section.surveyHead(p, client.options.MaxHeaderBytes, &head); head.text == nil {
		return nil, err
	}
	res := &ClientResponse{incoming: incoming{socket: c.socket}, ctx: req.ctx}
	if err := client.parser.parseResponse(&head, req.method, res); err != nil {
		return nil, err
	}
	if res.Status == fasthttp.StatusSwitchingProtocols && !req.header.Has("Upgrade") {
		return nil, malformed("101 answers a request that asked for no upgrade")
	}
	switching := res.switches(req.method)
	if res.Status < 200 && !switching {
		req.inform(res)
		return rest, nil
	}
	if 0 <= res.length && res.length <= int64(len(rest)) {
		res.whole, rest = append([]byte{}, rest[:res.length]...), rest[res.length:]
	} else {
		client.rt.RunWith(req.ctx, func() { res.makeBody(newDecoder(&res.head, client.options.MaxHeaderBytes), req) })
	}
	req.response = res
	req.last = req.last || !res.keepAlive || req.awaitsContinue && !req.ended
	if switching {
		c.current = nil
		req.abort(ErrAborted)
		c.pool.remove(c)
		release(c.socket, rest)
	}
	req.announce()
	return rest, nil
}

func (req *ClientRequest) inform(res *ClientResponse) {
	if res.Status == fasthttp.StatusContinue {
		req.awaitsContinue = false
	}
	rt := req.socket.Runtime()
	for f := range req.onInformation.All() {
		rt.RunWith(req.ctx, func() { contain(rt, func() { f(res) }) })
	}
}

// retire frees the connection if the exchange is over.
func (c *clientConn) retire() {
	switch req := c.current; {
	case c.consuming || req == nil || req.response == nil || !req.response.Complete():
	case req.last || c.socket.Destroyed():
		c.fail(ErrAborted)
	case req.ended:
		c.current = nil
		c.socket.Resume()
		c.pool.release(c, keepTime(req.response, c.pool.client.options.IdleTimeout))
	}
}

// keepTime lowers limit to stay within the server's "Keep-Alive: timeout=N".
func keepTime(res *ClientResponse, limit time.Duration) time.Duration {
	if !res.namesKeepAlive {
		return min(limit, longestDelay)
	}
	for f := range res.lines.all {
		if kindOf(f.Name) != keepAliveField {
			continue
		}
		for parameter := range strings.SplitSeq(f.Value, ",") {
			text, found := strings.CutPrefix(trimSpace(parameter), "timeout=")
			if seconds, err := strconv.ParseUint(text, 10, 31); found && err == nil {
				limit = min(limit, time.Duration(seconds)*time.Second-keepAliveMargin)
			}
		}
	}
	return min(limit, longestDelay)
}

// fail closes the connection, and gives err to whatever is incomplete.
func (c *clientConn) fail(err error) {
	req := c.current
	c.current = nil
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
	if req := c.current; req != nil && req.response != nil && !req.response.Complete() && req.response.body.place == inEndlessBody {
		req.response.body.end()
	}
	c.fail(ErrAborted)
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
