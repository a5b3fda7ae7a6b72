//go:build unix

package main

/*
#cgo LDFLAGS: -lcurl
#include "glue.h"
*/
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/cgo"
	"sync"
	"time"
	"unsafe"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// ErrClosed rejects the downloads of a client that was closed.
var ErrClosed = errors.New("the curl client is closed")

// A Client runs downloads on its runtime's loop, and shares connections among them. It
// keeps the loop alive only while it has a download, and ends with the runtime.
type Client struct {
	rt        *nodeish.Runtime
	self      cgo.Handle // C may keep this, but no Go pointer.
	multi     unsafe.Pointer
	timer     *uv.Timer
	polls     map[C.curl_socket_t]*uv.Poll
	transfers map[unsafe.Pointer]*transfer // by easy handle
	// refusal is the last error from watching a socket or setting the timer for libcurl.
	refusal        error
	closed         bool
	removeExitHook func()
}

var initLibcurl = sync.OnceValue(func() C.CURLcode { return C.curl_global_init(C.CURL_GLOBAL_DEFAULT) })

// NewClient makes a client with no downloads.
func NewClient(rt *nodeish.Runtime) (*Client, error) {
	if code := initLibcurl(); code != C.CURLE_OK {
		return nil, &Error{int(code), C.GoString(C.curl_easy_strerror(code))}
	}
	timer, err := uv.NewTimer(rt.Loop())
	if err != nil {
		return nil, err
	}
	c := &Client{
		rt: rt, multi: C.curl_multi_init(), timer: timer,
		polls: map[C.curl_socket_t]*uv.Poll{}, transfers: map[unsafe.Pointer]*transfer{},
	}
	c.self = cgo.NewHandle(c)
	c.removeExitHook = rt.OnExit(func(int) { c.release() })
	if err := c.errorOf(C.set_up_multi(c.multi, C.uintptr_t(c.self))); err != nil {
		c.release()
		return nil, err
	}
	return c, nil
}

// Close rejects the unfinished downloads with [ErrClosed], and closes every
// connection. Closing twice does nothing.
func (c *Client) Close() {
	if !c.rt.Closed() && !c.closed {
		c.closed = true
		// The caller may be a download's writer, and libcurl takes no call from
		// inside its own callback.
		c.rt.NextTick(c.release)
	}
}

func (c *Client) release() {
	c.closed = true
	c.removeExitHook()
	c.failAll(ErrClosed)
	C.curl_multi_cleanup(c.multi)
	c.timer.Close(nil)
	c.self.Delete()
}

func (c *Client) failAll(err error) {
	for _, t := range c.transfers {
		t.finish(err)
	}
}

// act lets libcurl work on a socket that is ready, or on its timeouts, and then
// settles the downloads that have finished.
func (c *Client) act(socket C.curl_socket_t, ready C.int) {
	var running C.int
	if err := c.errorOf(C.curl_multi_socket_action(c.multi, socket, ready, &running)); err != nil {
		c.failAll(err)
		return
	}
	var result C.CURLcode
	for easy := C.next_done(c.multi, &result); easy != nil; easy = C.next_done(c.multi, &result) {
		t := c.transfers[easy]
		t.finish(t.errorOf(result))
	}
}

func (c *Client) errorOf(code C.CURLMcode) error {
	switch code {
	case C.CURLM_OK:
		return nil
	case C.CURLM_ABORTED_BY_CALLBACK:
		return fmt.Errorf("libcurl cannot wait: %w", c.refusal)
	}
	return errors.New("libcurl: " + C.GoString(C.curl_multi_strerror(code)))
}

// answer turns err into the result of one of the two callbacks below. They need no
// Enter: libcurl calls them only from within our own calls, and they run no user's code.
func (c *Client) answer(err error) C.int {
	c.refusal = cmp.Or(err, c.refusal)
	if err != nil {
		return -1
	}
	return 0
}

//export goSetTimer
func goSetTimer(client C.uintptr_t, milliseconds C.long) C.int {
	c := cgo.Handle(client).Value().(*Client)
	if milliseconds < 0 {
		c.timer.Stop()
		return 0
	}
	delay := time.Duration(milliseconds) * time.Millisecond
	return c.answer(c.timer.Start(delay, 0, func() { c.act(C.CURL_SOCKET_TIMEOUT, 0) }))
}

//export goWatchSocket
func goWatchSocket(client C.uintptr_t, socket C.curl_socket_t, what C.int) C.int {
	c := cgo.Handle(client).Value().(*Client)
	return c.answer(c.watch(socket, what))
}

func (c *Client) watch(socket C.curl_socket_t, what C.int) (err error) {
	poll := c.polls[socket]
	events := pollEvents[what]
	if events == 0 {
		// libcurl may close the socket next, so the watch must end now.
		if poll != nil {
			poll.Close(nil)
			delete(c.polls, socket)
		}
		return nil
	}
	if poll == nil {
		if poll, err = uv.NewPollFD(c.rt.Loop(), uintptr(socket)); err != nil {
			return err
		}
		c.polls[socket] = poll
	}
	return poll.Start(events, func(ready uv.PollEvents, err error) {
		if err != nil {
			// The socket has an error, and libcurl learns which when it next reads or
			// writes. The error has stopped the poll. Start it again, since unread bytes
			// may come before the error.
			ready = events
			c.rt.ReportUncaught(c.watch(socket, what))
		}
		c.act(socket, selectBits[ready&events])
	})
}

var (
	pollEvents = map[C.int]uv.PollEvents{
		C.CURL_POLL_IN:    uv.PollReadable,
		C.CURL_POLL_OUT:   uv.PollWritable,
		C.CURL_POLL_INOUT: uv.PollReadable | uv.PollWritable,
	}
	selectBits = map[uv.PollEvents]C.int{
		uv.PollReadable:                   C.CURL_CSELECT_IN,
		uv.PollWritable:                   C.CURL_CSELECT_OUT,
		uv.PollReadable | uv.PollWritable: C.CURL_CSELECT_IN | C.CURL_CSELECT_OUT,
	}
)
