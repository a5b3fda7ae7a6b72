package ordertest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/uvgo-dev/uvgo/internal/loopcore"
	"github.com/uvgo-dev/uvgo/internal/runconfig"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// A Trace is what a program logged and when, and then its exit status, all
// separated by spaces.
type Trace string

// A Host gives a program on nodeish what the harness gives one on node. A panic
// from its methods is a failure of the machine, not of the order.
type Host struct {
	rt      *nodeish.Runtime
	now     time.Duration
	closing int
	trace   strings.Builder
}

// hangLimit ends a program that would never end by itself.
const hangLimit = 2 * time.Minute

// RunHosted runs main on a new runtime, whose clock is the host's.
func RunHosted(main func(*nodeish.Runtime, *Host)) Trace {
	ctx, cancel := context.WithTimeout(context.Background(), hangLimit)
	defer cancel()
	h := &Host{}
	err := nodeish.Run(ctx, func(rt *nodeish.Runtime) {
		h.rt = rt
		main(rt, h)
	}, func(c *runconfig.Config) { c.Clock = (*hostClock)(h) })

	var status any = 0
	if exit := (*nodeish.ExitError)(nil); errors.As(err, &exit) {
		status = exit.Code
	} else if err != nil && !errors.As(err, new(*nodeish.PanicError)) {
		status = err
	}
	return Trace(fmt.Sprint(h.trace.String(), "status=", status))
}

// Log adds text and the time to the trace.
func (h *Host) Log(text string) { fmt.Fprintf(&h.trace, "%s@%d ", text, h.now.Milliseconds()) }

// Stall moves the clock, as a busy callback would.
func (h *Host) Stall(milliseconds int) { h.now += time.Duration(milliseconds) * time.Millisecond }

// Stat calls f as the callback of a file request, in the next poll.
func (h *Host) Stat(f func()) {
	h.finishRequest(func() {
		if _, err := uv.Stat(h.rt.Loop(), ".", func(fs.FileInfo, error) { f() }); err != nil {
			panic(err)
		}
	})
}

// Close calls f as the close callback of a new handle.
func (h *Host) Close(f func()) {
	handle, err := uv.NewTimer(h.rt.Loop())
	if err != nil {
		panic(err)
	}
	h.closing++
	handle.Close(func() {
		h.closing--
		f()
	})
}

// finishRequest waits until the pool has done the one request that start makes.
func (h *Host) finishRequest(start func()) {
	before := h.lastFinished()
	for start(); h.lastFinished() == before; {
		time.Sleep(time.Microsecond)
	}
}

func (h *Host) lastFinished() uintptr { return loopcore.Of(h.rt.Loop()).Native.LastFinished() }

// hostClock stands still, except that it leaps over a poll that would block.
type hostClock Host

func (c *hostClock) Start() time.Time       { return time.Unix(0, 0) }
func (c *hostClock) Elapsed() time.Duration { return c.now }

func (c *hostClock) Until(due time.Duration) time.Duration {
	if c.closing == 0 && (*Host)(c).lastFinished() == 0 {
		c.now = max(c.now, due)
	}
	return 0
}
