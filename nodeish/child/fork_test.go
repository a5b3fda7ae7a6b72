package child_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/child"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

type channel = child.Channel[any, any]

func parent(rt *nodeish.Runtime) *channel { return uvtest.Must(child.Parent[any, any](rt)) }

// roles are the async main functions of forked children.
var roles = map[string]func(rt *nodeish.Runtime){
	"echo": func(rt *nodeish.Runtime) {
		c := parent(rt)
		c.OnMessage(func(m child.Message[any]) { c.Send(m.Value).OnSettled(func(nodeish.Void, error) {}) })
	},
	"say": func(rt *nodeish.Runtime) {
		c := parent(rt)
		for _, word := range os.Args[1:] {
			c.Send(word)
		}
	},
	"large": func(rt *nodeish.Runtime) { parent(rt).Send(strings.Repeat("x", 5<<20)) },
	"count": func(rt *nodeish.Runtime) {
		c, count := parent(rt), 0
		c.Send("never read").OnSettled(func(nodeish.Void, error) {})
		c.OnMessage(func(child.Message[any]) { count++ })
		c.OnDisconnect(func() { os.Exit(count) })
	},
	"mixed": func(rt *nodeish.Runtime) {
		c := parent(rt)
		c.Send(1)
		c.Send("two")
		c.Send(3)
	},
	// greet writes each message to the connection that came with it, or to one that
	// the listener that came with it accepts.
	"greet": func(rt *nodeish.Runtime) {
		parent(rt).OnMessage(func(m child.Message[any]) {
			var server *nodenet.Server
			server = nodenet.NewServer(rt, nodenet.ServerOptions{}, func(socket *nodenet.Socket) {
				socket.WriteString(fmt.Sprint(m.Value))
				socket.End()
				socket.Resume()
				server.Close()
			})
			switch tcp, ok := m.Handle.(*uv.TCP); {
			case !ok:
			case tcp.Readable():
				rt.ReportUncaught(server.Accept(tcp))
			default:
				rt.ReportUncaught(server.Serve(tcp))
			}
		})
	},
	"grandparent": func(rt *nodeish.Runtime) {
		_, _, unasked := child.Fork[any, any](rt, "grandparent", nil, child.Options{})
		c := parent(rt)
		_, again := child.Parent[any, any](rt)
		c.Send([]string{unasked.Error(), again.Error(), string(await(child.Run(rt, play("forked"), child.RunOptions{})).Stdout)})
	},
	"square": square,
}

func fork[S, R any](rt *nodeish.Runtime, role string, args ...string) (*child.Process, *child.Channel[S, R]) {
	p, c, err := child.Fork[S, R](rt, role, args, child.Options{})
	return uvtest.Must(p, err), c
}

func TestMessagesKeepTheirOrderAndType(t *testing.T) {
	skipUnlessForks(t)
	type note struct {
		N    int
		Text string
	}
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		p, c := fork[note, note](rt, "echo")
		var sent []note
		for n := range 28 {
			sent = append(sent, note{n, strings.Repeat("é\n\x00", 1<<(n%14)-1)})
			c.Send(sent[n])
		}
		for _, want := range sent {
			require.Equal(t, child.Message[note]{Value: want}, await(c.Receive()))
		}
		c.Disconnect()
		c.Disconnect()
		assert.False(t, c.Connected())
		assert.ErrorIs(t, nodetrace.Reason(c.Send(note{})), child.ErrDisconnected)
		assert.ErrorIs(t, nodetrace.Reason(c.Receive()), io.EOF)
		assert.True(t, await(p.Wait()).Success())
	})
}

func TestMessagesOutlastTheChild(t *testing.T) {
	skipUnlessForks(t)
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		words := strings.Fields("a" + strings.Repeat(" b c", 50))
		p, c := fork[any, string](rt, "say", words...)
		// This context ends on the loop, so no message can come ahead of the cancellation.
		var cancelled *nodeish.Promise[child.Message[string]]
		nodeish.Timeout(rt, time.Minute, func() (nodeish.Void, error) {
			cancelled = c.Receive()
			return nodeish.Void{}, nil
		})
		assert.ErrorIs(t, nodetrace.Reason(cancelled), context.Canceled)
		await(p.Wait())
		assert.Equal(t, "a", await(c.Receive()).Value)
		var rest []string
		c.OnMessage(func(m child.Message[string]) { rest = append(rest, m.Value) })
		await(rt.Sleep(0))
		assert.Equal(t, words[1:], rest)
		assert.ErrorIs(t, nodetrace.Reason(c.Receive()), io.EOF)
	})
}

func skipMegabytesIfShort(t *testing.T) {
	skipUnlessForks(t)
	if testing.Short() {
		t.Skip("megabytes of JSON are slow in an instrumented build")
	}
}

func TestUnreadMessagesBeyondTheBufferAreKept(t *testing.T) {
	skipMegabytesIfShort(t)
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		_, c := fork[string, string](rt, "echo")
		defer c.Disconnect()
		text := strings.Repeat("x", 1<<19)
		for range 12 {
			await(c.Send(text))
		}
		for range 12 {
			require.Len(t, await(c.Receive()).Value, len(text))
		}
	})
}

func TestCloseFollowsAFullInbox(t *testing.T) {
	skipMegabytesIfShort(t)
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		p, c := fork[any, string](rt, "large")
		await(p.Wait())
		assert.Len(t, await(c.Receive()).Value, 5<<20)
	})
}

func TestDisconnectSendsWhatIsQueued(t *testing.T) {
	skipUnlessForks(t)
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		p, c := fork[string, any](rt, "count")
		for range 100 {
			c.Send(strings.Repeat("x", 8<<10))
		}
		c.Disconnect()
		assert.Equal(t, 100, await(p.Wait()).Code)
	})
}

func TestHandlesArriveWithTheirMessages(t *testing.T) {
	skipUnlessForks(t)
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		p, c := fork[string, any](rt, "greet")
		var peers []net.Conn
		for n := range 5 {
			conn, peer := connection(t, rt)
			c.Send("no handle")
			c.SendHandle(fmt.Sprint(n), conn)
			conn.Close(nil)
			peers = append(peers, peer)
		}
		listener := uvtest.Must(uv.NewTCP(rt.Loop()))
		require.NoError(t, listener.Bind(uvtest.AnyPort))
		require.NoError(t, listener.Listen(0, func(*uv.TCP, error) { t.Error("the parent accepted") }))
		addr := uvtest.Must(listener.LocalAddr())
		c.SendHandle("5", listener)
		listener.Close(nil)
		assert.ErrorIs(t, nodetrace.Reason(c.SendHandle("", listener)), uv.EBADF)
		assert.ErrorIs(t, nodetrace.Reason(c.SendHandle("", nil)), uv.EINVAL)
		c.Disconnect() // most likely before the child has read anything

		for n := range 6 {
			assert.Equal(t, fmt.Sprint(n), string(await(nodeish.Go(rt, func(context.Context) ([]byte, error) {
				if n == len(peers) {
					peers = append(peers, uvtest.Must(net.Dial("tcp", addr.String())))
				}
				defer peers[n].Close()
				return io.ReadAll(peers[n])
			}))))
		}
		assert.True(t, await(p.Wait()).Success())
	})
}

// connection returns both ends of a connection from which nothing has been read.
func connection(t *testing.T, rt *nodeish.Runtime) (uv.Stream, net.Conn) {
	accepted, resolve, _ := nodeish.NewPromise[uv.Stream](rt)
	server := nodenet.NewServer(rt, nodenet.ServerOptions{Handoff: resolve}, func(*nodenet.Socket) { t.Error("a socket was made") })
	defer server.Close()
	await(server.Listen("127.0.0.1:0"))
	peer := uvtest.Must(net.Dial("tcp", server.Addr().String()))
	return await(accepted), peer
}

func TestBadMessagesCostNoOthers(t *testing.T) {
	skipUnlessForks(t)
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		_, c := fork[any, int](rt, "mixed")
		var failures []error
		c.OnError(func(err error) { failures = append(failures, err) })
		assert.ErrorContains(t, nodetrace.Reason(c.Send(func() {})), "unsupported type")
		assert.Equal(t, 1, await(c.Receive()).Value)
		assert.Equal(t, 3, await(c.Receive()).Value)
		if assert.Len(t, failures, 1) {
			assert.ErrorContains(t, failures[0], "cannot unmarshal string")
		}
	})
}

func TestForkIsNotInherited(t *testing.T) {
	skipUnlessForks(t)
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		_, c := fork[any, []string](rt, "grandparent")
		report := await(c.Receive()).Value
		assert.Contains(t, report[0], `itself forked as "grandparent"`)
		assert.Equal(t, []string{child.ErrNoParent.Error(), "false false"}, report[1:])

		_, err := child.Parent[any, any](rt)
		assert.ErrorIs(t, err, child.ErrNoParent)
		_, _, err = child.Fork[any, any](rt, "echo", nil, child.Options{Shell: true})
		assert.ErrorIs(t, err, uv.EINVAL)
		_, _, err = child.Fork[any, any](rt, "echo", nil, child.Options{Path: "no such program"})
		assert.ErrorIs(t, err, uv.ENOENT)
	})
}

func TestStrayBytesDisconnect(t *testing.T) {
	uvtest.SkipOnWindows(t, "libuv frames the bytes there")
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		p, c, err := child.Fork[any, any](rt, "", []string{"-c", "echo text >&3"}, child.Options{Path: "/bin/sh"})
		require.NoError(t, err)
		c.OnError(func(failure error) { err = failure })
		await(p.Wait())
		assert.ErrorContains(t, err, "something other than a message")
	})
}

func TestAHugeMessageIsRefused(t *testing.T) {
	skipMegabytesIfShort(t)
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		_, c := fork[[]byte, []byte](rt, "echo")
		defer c.Disconnect()
		assert.ErrorIs(t, nodetrace.Reason(c.Send(make([]byte, child.MaxMessageSize/4*3))), stream.ErrTooLarge)
		c.Send([]byte("small"))
		assert.Equal(t, "small", string(await(c.Receive()).Value))
	})
}
