package main

import (
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodeishtest"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// A rig is both ends of a connection on one loop, so that a test can choose the
// pieces that Data gets, move the clock and look at the server's state.
type rig struct {
	*client
	t   *testing.T
	rt  *nodeish.Runtime
	far *nodenet.Socket
}

func withRig(t *testing.T, f func(r rig)) {
	nodeishtest.Run(t, func(rt *nodeish.Runtime) {
		release := rt.Hold() // keeps the clock still
		defer release()
		accepted := nodeish.NewOperation[*nodenet.Socket](rt)
		server := nodenet.NewServer(rt, nodenet.ServerOptions{}, func(socket *nodenet.Socket) { accepted.Settle(socket, nil) })
		defer server.Close()
		must(server.Listen("127.0.0.1:0").Await())
		options := nodenet.ConnectOptions{SocketOptions: nodenet.SocketOptions{AllowHalfOpen: true}}
		far := must(nodenet.Connect(rt, server.Addr().String(), options).Await())
		defer far.Destroy(nil)
		c := &client{db: newDatabase(rt), socket: must(accepted.Promise().Await())}
		defer c.socket.Destroy(nil)
		c.socket.SetProtocol(c)
		f(rig{c, t, rt, far})
	})
}

// feed lends the client input in pieces of step bytes, and spoils each afterwards.
func (r rig) feed(input string, step int) {
	piece := make([]byte, step)
	for len(input) > 0 {
		size := copy(piece, input)
		r.Data(piece[:size])
		clear(piece)
		input = input[size:]
	}
}

func (r rig) hears(want string) {
	r.t.Helper()
	got := make([]byte, len(want))
	must(io.ReadFull(stream.AwaitReader(r.far), got))
	require.Equal(r.t, want, string(got))
}

func (r rig) exchange(input, want string) {
	r.t.Helper()
	r.feed(input, len(input))
	r.hears(want)
}

func TestCommandsMayBeSplitAnywhere(t *testing.T) {
	withRig(t, func(r rig) {
		input := array("SET", "k", "a\r\nb") + "get 'k'\r\n" + array("DEL", "1", "2", "3", "4", "5", "6", "7", "8", "k")
		for step := 1; step <= len(input); step++ {
			r.feed(input, step)
			r.hears(replyOK + bulkString("a\r\nb") + ":1\r\n")
			assert.Nil(t, r.partial, "an idle connection owns a buffer")
			assert.Zero(t, r.db.scratch.words, "the last command is kept alive")
		}
	})
}

func TestALargeCommandIsNotCopiedForEachPiece(t *testing.T) {
	withRig(t, func(r rig) {
		input := array("SET", "k", strings.Repeat("v", 256<<10))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		r.feed(input, 1)
		runtime.ReadMemStats(&after)
		r.hears(replyOK)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(20*len(input)))
	})
}

func TestKeysExpireWithoutBeingTouched(t *testing.T) {
	withRig(t, func(r rig) {
		const days = 24 * time.Hour
		r.exchange("SET short v PX 100\nSET counter 1 EX 1\nSET long v EX 8640000\n"+
			"SET kept v PX 1\nSET kept v\nSET again v PX 1\nDEL again\nSET again v\nINCR counter\n",
			strings.Repeat(replyOK, 6)+":1\r\n"+replyOK+":2\r\n")
		for _, step := range []struct {
			wait time.Duration
			left int
		}{{100 * time.Millisecond, 5}, {time.Millisecond, 4}, {time.Second, 3}, {99 * days, 3}, {days, 2}} {
			nodeishtest.Advance(r.rt, step.wait)
			assert.Len(t, r.db.keys.entries, step.left)
		}
	})
}

func TestAKeyHasExpiredEvenIfItsTimerIsLate(t *testing.T) {
	withRig(t, func(r rig) {
		r.exchange("SET k v PX 5\n", replyOK)
		r.db.keys.entries["k"].timer.Clear()
		nodeishtest.Advance(r.rt, 6*time.Millisecond)
		r.exchange("GET k\n", replyNull)
	})
}

func TestASubscriberLeavesNothingBehind(t *testing.T) {
	for _, leave := range []func(*nodenet.Socket){(*nodenet.Socket).End, (*nodenet.Socket).Reset} {
		withRig(t, func(r rig) {
			r.exchange("SUBSCRIBE a\n", "*3\r\n$9\r\nsubscribe\r\n$1\r\na\r\n:1\r\n")
			leave(r.far)
			_, _ = stream.Finished(r.socket).Await() // either way it has closed
			assert.Empty(t, r.db.channels)
		})
	}
}

func TestAClientThatNeverClosesIsCutOff(t *testing.T) {
	withRig(t, func(r rig) {
		finished := nodeish.NewOperation[nodeish.Void](r.rt)
		r.socket.OnFinish(func() { finished.Settle(nodeish.Void{}, nil) })
		r.exchange("QUIT\n", replyOK)
		must(finished.Promise().Await())
		nodeishtest.Advance(r.rt, linger-time.Millisecond)
		assert.False(t, r.socket.Destroyed())
		nodeishtest.Advance(r.rt, time.Millisecond)
		assert.True(t, r.socket.Destroyed())
	})
}
