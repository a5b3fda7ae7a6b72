package nodehttp

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"runtime/debug"
	"sync"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/http1"
)

var (
	errGoexit   = errors.New("nodehttp: the handler called runtime.Goexit")
	errReturned = errors.New("nodehttp: the handler has returned")
)

// A call is one run of an http.Handler. The handler's goroutine and the loop never call
// each other. Each leaves what it has in the fields under mu, and wakes the other.
// So a short reply reaches the loop in one step, when the handler has returned.
type call struct {
	// These do not change once the handler can run.
	workers *workers
	values  callValues
	ctx     context.Context
	cancel  context.CancelFunc
	arrived Request // a copy, for the loop may change the original
	hasBody bool

	// These belong to the loop.
	exchange *exchange
	extras   outgoingExtras // the response's extras, through which it finds this call
	hold     *handlerHold
	holds    bool // this call is counted in hold
	over     bool // the handler has returned, and the loop knows

	slot int // in workers.running, under its lock

	// These belong to the handler.
	request http.Request
	header  http.Header

	mu       sync.Mutex
	changed  sync.Cond
	queued   bool  // the loop has been asked to look at the fields below
	err      error // why nothing more can be written
	returned bool
	failure  error // a panic or Goexit
	reply    reply
	loan     *loan     // nil unless a long Write waits
	body     *callBody // nil if the request has none
	hijack   *hijack   // nil unless the handler has asked for the connection
	gone     chan bool // the channel that CloseNotify returns
	left     bool      // the client has left

	readDeadline, writeDeadline time.Time

	fewFields [2]http1.Field
}

// callValues is the context that net/http's server puts around each request.
type callValues struct {
	context.Context
	server *http.Server
	peer   *peer
}

func (v *callValues) Value(key any) any {
	switch key {
	case http.ServerContextKey:
		return v.server
	case http.LocalAddrContextKey:
		return v.peer.local
	}
	return v.Context.Value(key)
}

// run serves the request on the calling goroutine.
func (c *call) run() {
	failure := errGoexit
	defer func() {
		if value := recover(); value == http.ErrAbortHandler { //nolint:errorlint // net/http compares it so
			failure = http.ErrAbortHandler
		} else if value != nil {
			failure = &nodeish.PanicError{Value: value, Stack: debug.Stack()}
		}
		c.finish(failure)
	}()
	switch w, r := (*responseWriter)(c), &c.request; {
	case c.fillRequest() != nil:
		w.Header().Set("Connection", "close")
		w.WriteHeader(http.StatusBadRequest)
	case r.Method == http.MethodOptions && r.RequestURI == "*": // it asks about the server, not a resource
	default:
		c.values.server.Handler.ServeHTTP(w, r)
	}
	failure = nil
}

func (c *call) finish(failure error) {
	c.cancel()
	if form := c.request.MultipartForm; form != nil {
		_ = form.RemoveAll() // as in net/http, there is nobody to tell
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if failure == nil && c.usable() == nil {
		c.reply.end(c.header)
		_ = c.checkWriteDeadline() // the loop finds it in c.err
	}
	c.returned, c.failure = true, failure
	c.tellLoop()
	c.changed.Broadcast()
}

// The next five are called with the lock held.

// usable returns why the handler cannot write, or nil.
func (c *call) usable() error {
	switch {
	case c.hijack != nil:
		return http.ErrHijacked
	case c.returned:
		return errReturned
	}
	return c.err
}

// tellLoop asks the loop to act on the changes to c's fields.
func (c *call) tellLoop() {
	if !c.queued {
		c.queued = true
		c.workers.tellLoop(c)
	}
}

// wait returns once a field may have changed, or deadline has passed.
func (c *call) wait(deadline time.Time) {
	if !deadline.IsZero() {
		defer time.AfterFunc(time.Until(deadline), func() { c.update(func() {}) }).Stop()
	}
	c.changed.Wait()
}

// checkWriteDeadline gives the connection up if the deadline has passed.
func (c *call) checkWriteDeadline() error {
	if c.usable() == nil && passed(c.writeDeadline) {
		c.err = c.timeout("write")
		c.tellLoop()
	}
	return c.usable()
}

func (c *call) timeout(op string) error {
	local := c.values.peer.local
	return &net.OpError{Op: op, Net: local.Network(), Source: local, Err: os.ErrDeadlineExceeded}
}

func passed(deadline time.Time) bool { return !deadline.IsZero() && time.Until(deadline) <= 0 }

// update makes a change under the lock, and wakes the calls that wait.
func (c *call) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	c.changed.Broadcast()
}

// fail ends the handler's writes and context. Its reads go on until the body's stream
// ends or fails. Any goroutine may call it.
func (c *call) fail(err error) {
	c.update(func() { c.err = cmp.Or(c.err, err) })
	c.clientLeft()
}

// abandon is like fail, but also ends the handler's reads. It is for when the loop will
// deliver nothing more.
func (c *call) abandon(err error) {
	if c.fail(err); c.body != nil {
		c.update(func() { c.body.err = cmp.Or(c.body.err, err) })
	}
}

// clientLeft ends the handler's context and signals CloseNotify. The handler may still
// respond. Any goroutine may call it.
func (c *call) clientLeft() {
	c.cancel()
	c.update(func() {
		if !c.left && c.gone != nil {
			c.gone <- true
		}
		c.left = true
	})
}
