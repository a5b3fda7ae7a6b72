//go:build unix

package main

/*
#cgo LDFLAGS: -lhiredis -luv
#include <stdlib.h>
#include "glue.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"runtime/cgo"
	"strconv"
	"syscall"
	"unsafe"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/uv"
)

// ErrClosed rejects the commands of a client that was closed.
var ErrClosed = errors.New("the Redis client is closed")

// The adapter is compiled with whichever uv.h cgo finds, and libuv promises only that a
// library works with headers of its own release or an earlier one.
var adapterLibuv, linkedLibuv = C.adapter_libuv(), C.uv_version()

// A Client is one connection to a Redis server. It belongs to its runtime's loop,
// and keeps that alive until it is closed or the server goes away.
type Client struct {
	rt         *nodeish.Runtime
	addr       netip.AddrPort
	connection *C.redisAsyncContext
	// err is why the connection has ended. Once it is set, hiredis is freeing the
	// connection or has done so.
	err error

	dialing   *nodeish.Operation[*Client]
	dialScope nodeish.Scope
	cleanups  []func()
}

// Dial connects to the first address of HOST:PORT that accepts. It gives up when
// the current context ends; the client then outlives that context.
func Dial(rt *nodeish.Runtime, address string) *nodeish.Promise[*Client] {
	return nodeish.Async(rt, func() (*Client, error) {
		host, service, err := net.SplitHostPort(address)
		if err != nil {
			return nil, err
		}
		port, err := strconv.ParseUint(service, 10, 16)
		if err != nil {
			return nil, fmt.Errorf("address %s: the port is no number from 0 to 65535", address)
		}
		// Given a name, hiredis would block the loop while it looks that up.
		ips, err := nodenet.Lookup(rt, host).Await()
		for _, ip := range ips {
			var client *Client
			if client, err = connect(rt, netip.AddrPortFrom(ip, uint16(port))).Await(); err == nil {
				return client, nil
			}
		}
		return nil, err
	})
}

func connect(rt *nodeish.Runtime, addr netip.AddrPort) *nodeish.Promise[*Client] {
	op := nodeish.NewOperation[*Client](rt)
	if op.Pending() {
		c := &Client{rt: rt, addr: addr, dialing: op, dialScope: rt.Scope()}
		op.OnCancel(c.Close)
		if err := c.open(); err != nil {
			c.Close()
			op.Settle(nil, fmt.Errorf("redis at %s: %w", addr, err))
		}
	}
	return op.Promise()
}

func (c *Client) open() error {
	if adapterLibuv > linkedLibuv {
		return fmt.Errorf("the adapter has the headers of a later libuv than the linked %s; set CGO_CFLAGS", uv.Version())
	}
	ip := C.CString(c.addr.Addr().String())
	defer C.free(unsafe.Pointer(ip))
	c.connection = C.redisAsyncConnect(ip, C.int(c.addr.Port()))
	if c.connection == nil {
		return uv.ENOMEM
	}
	if c.connection.err != 0 {
		return errors.New(C.GoString(c.connection.errstr))
	}
	syscall.CloseOnExec(int(c.connection.c.fd))

	// C may keep a cgo.Handle, but no Go pointer.
	self := cgo.NewHandle(c)
	// The loop cannot close the adapter's handle, so a runtime that ends early
	// must close the client first.
	c.cleanups = append(c.cleanups, self.Delete, c.rt.OnExit(func(int) { c.Close() }))
	if C.attach(c.connection, (*C.uv_loop_t)(c.rt.Loop().UnsafePointer()), C.uintptr_t(self)) != C.REDIS_OK {
		return errors.New("hiredis could not attach to the loop")
	}
	return c.watchForReset()
}

// watchForReset makes up for the adapter of hiredis 0.14, which ignores libuv's
// report of a socket error, and so would never notice a refused or reset connection.
func (c *Client) watchForReset() error {
	poll, err := uv.NewPollFD(c.rt.Loop(), uintptr(c.connection.c.fd))
	if err != nil {
		return err
	}
	c.cleanups = append(c.cleanups, func() { poll.Close(nil) })

	var read func(uv.PollEvents, error)
	read = func(uv.PollEvents, error) {
		// An error stops the poll, but hiredis sees the error only after it has read the
		// last reply. So start the poll again.
		c.rt.ReportUncaught(poll.Start(uv.PollDisconnect, read))
		C.redisAsyncHandleRead(c.connection)
	}
	return poll.Start(uv.PollDisconnect, read)
}

// Close ends the connection at once, and rejects the pending commands with
// [ErrClosed]. The server may have run them. Closing twice does nothing.
func (c *Client) Close() {
	if c.rt.Closed() || c.err != nil {
		return
	}
	c.end(ErrClosed)
	if c.connection != nil {
		// Inside a reply's callback, hiredis puts this off until that has returned.
		C.redisAsyncFree(c.connection)
	}
}

// end releases the Go side. It is called outside Enter, because Enter does not run its
// function once the runtime is ending. The callbacks can ignore that error from Enter,
// since the runtime then fails whatever is awaited.
func (c *Client) end(reason error) {
	c.err = reason
	if c.connection != nil {
		c.connection.data = nil // The callbacks that follow need not find the client.
	}
	for _, cleanup := range c.cleanups {
		cleanup()
	}
}

// lost notes that hiredis has given up on the connection, and returns the reason.
func (c *Client) lost() error {
	if c.err == nil {
		c.end(fmt.Errorf("redis at %s: %s", c.addr, C.GoString(&c.connection.c.errstr[0])))
	}
	return c.err
}

//export goConnected
func goConnected(client C.uintptr_t, status C.int) {
	c := cgo.Handle(client).Value().(*Client)
	var err error
	if status != C.REDIS_OK {
		err = c.lost()
	}
	_ = c.rt.Enter(c.dialScope, func() {
		// If the promise were settled here, the caller of Dial would resume before Enter
		// returns, inside this callback. That is the one callback in which hiredis
		// cannot survive a Close.
		c.rt.SetImmediate(func() { c.dialing.Settle(c, err) })
	})
}

//export goDisconnected
func goDisconnected(client C.uintptr_t) {
	if client != 0 {
		_ = cgo.Handle(client).Value().(*Client).lost() // The next command reports it.
	}
}
