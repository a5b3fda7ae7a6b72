// Package uvnet gives ordinary goroutines a blocking [net.Listener], [net.Conn]
// and dialer whose TCP sockets live on a libuv loop. crypto/tls and net/http run
// on them unchanged. Any goroutine may call anything here.
//
// Every write, and every read that has to wait, passes between two threads, so it
// is no faster than package net. Use uvnet when the sockets must be libuv's.
package uvnet

import (
	"errors"
	"net"
	"runtime"

	"github.com/uvgo-dev/uvgo/uv"
)

// A Net is a loop on a thread of its own. Make one with [New].
type Net struct {
	loop *uv.Loop
	// These belong to the loop's thread.
	open       map[endpoint]struct{}
	beforePoll *uv.Prepare // also keeps an idle loop running
	closing    bool
	woke       bool // a goroutine has been given its result since the last poll

	done chan struct{}
	err  error // set before done is closed
}

// An endpoint is a listener, a connection or an attempt at one.
type endpoint interface {
	// end closes it, on the loop's thread. Blocked and later calls fail with
	// net.ErrClosed.
	end()
}

// New starts a loop, which runs until [Net.Close].
func New() (*Net, error) {
	n := &Net{open: map[endpoint]struct{}{}, done: make(chan struct{})}
	started := make(chan error)
	go n.serve(started)
	if err := <-started; err != nil {
		return nil, err
	}
	return n, nil
}

func (n *Net) serve(started chan<- error) {
	loop, err := uv.NewLoop()
	if n.loop = loop; err == nil {
		if err = n.yieldBeforePolling(); err != nil {
			err = errors.Join(err, loop.Close())
		}
	}
	started <- err
	if err != nil {
		return
	}
	defer close(n.done)
	err = loop.Run()
	n.err = errors.Join(err, n.unsent(), loop.Close())
}

// yieldBeforePolling lets the goroutines that the loop has woken run before it polls, if
// Go has only one processor. A thread in C keeps that processor until Go's monitor
// takes it away, which is slow and costs more than the yield.
func (n *Net) yieldBeforePolling() (err error) {
	if n.beforePoll, err = uv.NewPrepare(n.loop); err != nil {
		return err
	}
	return n.beforePoll.Start(func() {
		if n.woke && runtime.GOMAXPROCS(0) == 1 {
			runtime.Gosched()
		}
		n.woke = false
	})
}

// call runs f on the loop, unless Close has begun, and waits for it. f must not block.
func (n *Net) call(f func() error) error {
	result := make(chan error, 1)
	run := func() {
		if n.woke = true; n.closing {
			result <- net.ErrClosed
		} else {
			result <- f()
		}
	}
	if n.loop == nil || n.loop.Post(run) != nil {
		return net.ErrClosed
	}
	return netCause(<-result)
}

// netCause drops uv's operation and address, which a net.OpError repeats.
func netCause(err error) error {
	if errors.Is(err, uv.ErrClosed) || errors.Is(err, uv.ECANCELED) {
		return net.ErrClosed
	}
	if op, ok := errors.AsType[*uv.OpError](err); ok {
		return op.Err
	}
	return err
}

// ipNetwork returns the resolver's name for a TCP network's addresses.
func ipNetwork(network string) (string, error) {
	switch network {
	case "tcp", "tcp4", "tcp6":
		return "ip" + network[len("tcp"):], nil
	}
	return "", net.UnknownNetworkError(network)
}
