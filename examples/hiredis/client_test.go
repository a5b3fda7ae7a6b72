//go:build unix

package main

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodeishtest"
	"github.com/uvgo-dev/uvgo/uv"
)

// withClient runs f as an async function. The test fails if anything is left on the
// loop after the client is closed, hiredis's own handle included.
func withClient(t *testing.T, addr string, f func(rt *nodeish.Runtime, client *Client)) {
	nodeishtest.Run(t, func(rt *nodeish.Runtime) {
		client, err := Dial(rt, addr).Await()
		require.NoError(t, err)
		defer client.Close()
		f(rt, client)
	}, nodeishtest.WithRealClock())
}

func await(t *testing.T, promise *nodeish.Promise[Reply]) Reply {
	t.Helper()
	reply, err := promise.Await()
	require.NoError(t, err)
	return reply
}

// reasons waits for all the promises, and returns the error of each.
func reasons(t *testing.T, rt *nodeish.Runtime, promises ...*nodeish.Promise[Reply]) (errs []error) {
	results, err := nodeish.AllSettled(rt, promises...).Await()
	require.NoError(t, err)
	for _, result := range results {
		errs = append(errs, result.Err)
	}
	return errs
}

func neverAnswered(client *Client) *nodeish.Promise[Reply] { return client.Do("BLPOP", "empty", "0") }

func TestTheAdapterHasTheHeadersOfTheLinkedLibuv(t *testing.T) {
	assert.Equal(t, linkedLibuv, adapterLibuv)
}

func TestEveryKindOfReply(t *testing.T) {
	withClient(t, startRedis(t).addr, func(_ *nodeish.Runtime, client *Client) {
		large := strings.Repeat("\x00\r\n%s文", 1<<19)
		assert.Equal(t, Reply{Text: "OK"}, await(t, client.Do("SET", "a key", large)))
		assert.True(t, await(t, client.Do("GET", "a key")).Text == large)
		assert.Equal(t, Reply{Int: -7}, await(t, client.Do("INCRBY", "n", "-7")))
		assert.Equal(t, []Reply{{Text: "-7"}, {Nil: true}}, await(t, client.Do("MGET", "n", "")).Elements)

		_, err := client.Do("INCR", "a key").Await()
		assert.Equal(t, ServerError("ERR value is not an integer or out of range"), err)
		client.Do("MULTI")
		client.Do("INCR", "a key")
		assert.Equal(t, []Reply{{Err: err}}, await(t, client.Do("EXEC")).Elements)

		for _, name := range []string{"subscribe", "PSUBSCRIBE", "Monitor"} {
			_, err = client.Do(name, "news").Await()
			assert.ErrorContains(t, err, "more replies than a promise can hold")
		}
		assert.Equal(t, "PONG", await(t, client.Do("PING")).Text)
	})
}

func TestPipelinedCommandsSettleInTheOrderSent(t *testing.T) {
	withClient(t, startRedis(t).addr, func(rt *nodeish.Runtime, client *Client) {
		var got, want []int64
		for i := range int64(5000) {
			want = append(want, i+1)
			nodeish.Then(client.Do("INCR", "n"), func(reply Reply) (nodeish.Void, error) {
				assert.Equal(t, i+1, reply.Int)
				got = append(got, reply.Int)
				return nodeish.Void{}, nil
			})
		}
		await(t, client.Do("PING"))
		assert.Equal(t, want, got)
	})
}

func TestAReplyIsAnIOCallbackInNodesOrder(t *testing.T) {
	withClient(t, startRedis(t).addr, func(rt *nodeish.Runtime, client *Client) {
		var order []string
		note := func(name string) func() { return func() { order = append(order, name) } }
		done, resolve, _ := nodeish.NewPromise[nodeish.Void](rt)
		client.Do("PING").OnSettled(func(Reply, error) {
			rt.SetTimeout(0, func() { order = append(order, "timeout"); resolve(nodeish.Void{}) })
			rt.SetImmediate(note("immediate"))
			rt.QueueMicrotask(note("microtask"))
			rt.NextTick(note("tick"))
		})
		_, err := done.Await()
		require.NoError(t, err)
		assert.Equal(t, []string{"tick", "microtask", "immediate", "timeout"}, order)
	})
}

// Redis answers both commands in one write, so only a checkpoint inside hiredis's
// callback can come between the replies.
func TestEachReplyHasItsOwnCheckpoint(t *testing.T) {
	withClient(t, startRedis(t).addr, func(rt *nodeish.Runtime, client *Client) {
		first, second := client.Do("PING"), client.Do("PING")
		await(t, first)
		_, err := nodeish.Race(rt, second, nodeish.Rejected[Reply](rt, io.ErrNoProgress)).Await()
		assert.ErrorIs(t, err, io.ErrNoProgress, "the second reply is still to come")
		await(t, second)
	})
}

func TestEachCallerKeepsItsContext(t *testing.T) {
	type caller struct{}
	withClient(t, startRedis(t).addr, func(rt *nodeish.Runtime, client *Client) {
		var seen []string
		for _, name := range []string{"first", "second"} {
			rt.RunWith(context.WithValue(rt.Context(), caller{}, name), func() {
				client.Do("ECHO", name).OnSettled(func(reply Reply, _ error) {
					seen = append(seen, reply.Text+" for "+rt.Context().Value(caller{}).(string))
				})
			})
		}
		await(t, client.Do("PING"))
		assert.Equal(t, []string{"first for first", "second for second"}, seen)
		assert.Nil(t, rt.Context().Value(caller{}))
	})
}

func TestACancelledCommandsReplyGoesToNoOther(t *testing.T) {
	addr := startRedis(t).addr
	withClient(t, addr, func(rt *nodeish.Runtime, client *Client) {
		ctx, cancel := context.WithCancelCause(rt.Context())
		var blocked *nodeish.Promise[Reply]
		rt.RunWith(ctx, func() { blocked = neverAnswered(client) })
		next, cause := client.Do("ECHO", "next"), errors.New("enough")
		cancel(cause)
		assert.Equal(t, []error{cause}, reasons(t, rt, blocked))
		rt.RunWith(ctx, func() { assert.Equal(t, []error{cause}, reasons(t, rt, client.Do("SET", "unsent", "1"))) })

		other, err := Dial(rt, addr).Await()
		require.NoError(t, err)
		defer other.Close()
		await(t, other.Do("RPUSH", "empty", "late"))
		assert.Equal(t, "next", await(t, next).Text)
		assert.True(t, await(t, client.Do("GET", "unsent")).Nil)
	})
}

func TestAServerThatDiesRejectsWhatIsPending(t *testing.T) {
	redis := startRedis(t)
	withClient(t, redis.addr, func(rt *nodeish.Runtime, client *Client) {
		answered, blocked, behind := client.Do("PING"), neverAnswered(client), client.Do("PING")
		await(t, answered)
		require.NoError(t, redis.process.Kill())
		for _, err := range append(reasons(t, rt, blocked, behind), reasons(t, rt, client.Do("PING"))...) {
			assert.ErrorContains(t, err, "redis at "+redis.addr+": Server closed the connection")
		}
	})
}

func TestAResetComesAfterTheRepliesBeforeIt(t *testing.T) {
	listener := listen(t)
	withClient(t, listener.Addr().String(), func(rt *nodeish.Runtime, client *Client) {
		conn, err := listener.AcceptTCP()
		require.NoError(t, err)
		answered, pending := client.Do("GET", "a"), client.Do("GET", "b")
		_, err = nodeish.Go(rt, func(context.Context) (int, error) { return conn.Read(make([]byte, 1)) }).Await()
		require.NoError(t, err)

		// This is more than hiredis reads at once.
		_, err = io.WriteString(conn, "$20000\r\n"+strings.Repeat("x", 20000)+"\r\n")
		require.NoError(t, errors.Join(err, conn.SetLinger(0), conn.Close()))
		errs := reasons(t, rt, answered, pending)
		assert.NoError(t, errs[0])
		assert.ErrorContains(t, errs[1], "Connection reset by peer")
	})
}

func TestTheLoopEndsByItselfOnceTheServerHasGone(t *testing.T) {
	redis := startRedis(t)
	var failure error
	require.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		Dial(rt, redis.addr).OnSettled(func(client *Client, err error) {
			require.NoError(t, err)
			client.Do("SHUTDOWN").OnSettled(func(_ Reply, err error) { failure = err })
		})
	}))
	assert.ErrorContains(t, failure, "Server closed the connection")
}

func TestCloseRejectsWhatIsPending(t *testing.T) {
	addr := startRedis(t).addr
	for name, before := range map[string]func(*Client){
		"just after connecting":     func(*Client) {},
		"inside hiredis's callback": func(client *Client) { await(t, client.Do("PING")) },
	} {
		withClient(t, addr, func(rt *nodeish.Runtime, client *Client) {
			before(client)
			pending := neverAnswered(client)
			client.Close()
			assert.Equal(t, []error{ErrClosed, ErrClosed}, reasons(t, rt, pending, client.Do("PING")), name)
		})
	}
}

func TestACancelledDialLeavesNothing(t *testing.T) {
	addr := listen(t).Addr().(*net.TCPAddr).AddrPort()
	nodeishtest.Run(t, func(rt *nodeish.Runtime) {
		var dialing *nodeish.Promise[*Client]
		// The end of Timeout's function cancels its context on the loop, before any I/O.
		nodeish.Timeout(rt, time.Hour, func() (nodeish.Void, error) {
			dialing = connect(rt, addr)
			return nodeish.Void{}, nil
		})
		_, err := dialing.Await()
		assert.ErrorIs(t, err, context.Canceled)
	}, nodeishtest.WithRealClock())
}

// Run's error would name a handle that hiredis had left on the loop.
func TestARuntimeThatEndsEarlyClosesTheClient(t *testing.T) {
	addr := startRedis(t).addr
	for want, end := range map[string]func(rt *nodeish.Runtime, cancel func()){
		"exit status 3":    func(rt *nodeish.Runtime, _ func()) { rt.Exit(3) },
		"context canceled": func(_ *nodeish.Runtime, cancel func()) { cancel() },
		"broken":           func(*nodeish.Runtime, func()) { panic("broken") },
	} {
		ctx, cancel := context.WithCancel(t.Context())
		var failure error
		err := nodeish.Run(ctx, func(rt *nodeish.Runtime) {
			nodeish.Spawn(rt, func() error {
				client, err := Dial(rt, addr).Await()
				require.NoError(t, err)
				client.Do("PING").OnSettled(func(Reply, error) { end(rt, cancel) })
				client.Do("PING")
				_, failure = neverAnswered(client).Await()
				return nil
			})
		})
		cancel()
		assert.ErrorContains(t, err, want)
		assert.NotErrorIs(t, err, uv.EBUSY)
		assert.Error(t, failure, want)
	}
}
