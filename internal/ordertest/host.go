package ordertest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"time"

	"github.com/uvgo-dev/uvgo/internal/loopcore"
	"github.com/uvgo-dev/uvgo/internal/runconfig"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/uv"
)

// A Trace is what a program logged and when, and then its exit status, all
// separated by spaces.
type Trace string

// A Host offers a program on nodeish what the harness offers one on node: a log, a
// controlled clock, file requests and close callbacks. A panic from its methods means
// that the machine failed, not that the order is wrong.
type Host struct {
	rt      *nodeish.Runtime
	now     time.Duration
	closing int
	// pastClose means that this turn has reached its close callbacks.
	pastClose bool
	turn      int
	trace     strings.Builder
}

// hangLimit ends a program that would never end by itself.
const hangLimit = 2 * time.Minute

// startPool starts the thread pool, which queues a request of its own as it starts.
// finishRequest would mistake that one for a program's.
var startPool = sync.OnceValue(func() error {
	return nodeish.Run(context.Background(), func(rt *nodeish.Runtime) { nodefs.Stat(rt, ".") })
})

// RunHosted runs main on a new runtime, whose clock is the host's.
func RunHosted(main func(*nodeish.Runtime, *Host)) Trace {
	if err := startPool(); err != nil {
		panic(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), hangLimit)
	defer cancel()
	h := &Host{}
	err := nodeish.Run(ctx, func(rt *nodeish.Runtime) {
		h.rt = rt
		h.countTurns()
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
	late, turn := h.pastClose, h.turn
	h.closing++
	uvtest.Must(uv.NewTimer(h.rt.Loop())).Close(func() {
		h.closing--
		if h.pastClose = true; late && turn == h.turn {
			h.Log(earlyClose)
		}
		f()
	})
}

// earlyClose marks where a handle that was closed from a close callback did not
// wait for the next turn. libuv does that on Windows, under Node too.
const earlyClose = "earlyClose"

func (h *Host) countTurns() {
	core := loopcore.Of(h.rt.Loop())
	scope := core.Current
	core.Current = nil // so that no checkpoint follows the callback
	defer func() { core.Current = scope }()
	prepare := uvtest.Must(uv.NewPrepare(h.rt.Loop()))
	prepare.Unref()
	if err := prepare.Start(func() { h.turn, h.pastClose = h.turn+1, false }); err != nil {
		panic(err)
	}
}

// finishRequest waits until the pool has done the one request that start makes.
func (h *Host) finishRequest(start func()) {
	before := h.lastFinished()
	for start(); h.lastFinished() == before; {
		time.Sleep(time.Microsecond)
	}
}

func (h *Host) lastFinished() uintptr { return loopcore.Of(h.rt.Loop()).Native.LastFinished() }

// hostClock stands still, except that it jumps to the next timer when the poll would
// block.
type hostClock Host

func (c *hostClock) Start() time.Time       { return time.Unix(0, 0) }
func (c *hostClock) Elapsed() time.Duration { return c.now }

func (c *hostClock) Until(due time.Duration) time.Duration {
	if c.closing == 0 && (*Host)(c).lastFinished() == 0 {
		c.now = max(c.now, due)
	}
	return 0
}
