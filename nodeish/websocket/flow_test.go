package websocket_test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodeishtest"
	"github.com/uvgo-dev/uvgo/nodeish/websocket"
)

func numbered(n int) (frames []frame) {
	for i := range n {
		frames = append(frames, frame{fin | text, strconv.Itoa(i)})
	}
	return frames
}

// clog sends until the system takes no more, and returns the number of messages.
func (l *lab) clog(conn *websocket.Conn, m message) (sent int) {
	uvtest.SkipOnWindows(l, "its system may take a write of any size")
	for stuck := 0; stuck < 10; l.turn() {
		if conn.NeedsDrain() {
			stuck++
			continue
		}
		require.NoError(l, conn.Send(m))
		sent, stuck = sent+1, 0
	}
	return sent
}

var block = websocket.Binary(make([]byte, 256<<10))

func TestAnAsyncHandlerAnswersAllThatPrecedesTheClose(t *testing.T) {
	run(t, func(l *lab) {
		s := l.site(websocket.ServerOptions{})
		s.Mount(s.web, "/echo", websocket.Async(awaitEcho))
		p, _ := l.ask(s.web, opening("/echo", ""))
		frames := append(numbered(5000), closeFrame(1000, ""))
		p.send(frames...)
		p.socket.End()
		p.expect(frames...)
		p.expectEnd()

		s.Mount(s.web, "/brief", websocket.Async(func(*websocket.Conn, *nodehttp.Request) error { return nil }))
		p, _ = l.ask(s.web, opening("/brief", ""))
		p.expect(closeFrame(1000, ""))
	})
}

func TestMessagesWaitForTheirReader(t *testing.T) {
	inBothRoles(t, options{}, func(conn *websocket.Conn, p *peer) {
		p.send(numbered(3)...)
		p.sync()
		assert.Equal(p, websocket.Text("0"), await(p.lab, conn.Receive()))
		var kept []message
		conn.OnMessage(func(m message) { kept = append(kept, m) })
		p.send(frame{fin | text, "3"})
		p.sync()
		assert.Equal(p, []message{websocket.Text("1"), websocket.Text("2"), websocket.Text("3")}, kept)
	})
}

func TestPauseHoldsTheRestOfARead(t *testing.T) {
	inBothRoles(t, options{}, func(conn *websocket.Conn, p *peer) {
		var heard []string
		conn.OnMessage(func(m message) {
			heard = append(heard, string(m.Data))
			conn.Pause()
			_ = conn.Send(m)
		})
		p.send(append(numbered(3), closeFrame(1000, ""))...)
		p.socket.End()
		for i, f := range numbered(3) {
			p.expect(f)
			assert.Len(p, heard, i+1)
			conn.Resume()
		}
		p.expect(closeFrame(1000, ""))
	})
}

func TestAnUnreadConnectionHoldsItsPeerBack(t *testing.T) {
	run(t, func(l *lab) {
		server, client := l.pair(options{})
		sent := l.clog(client, block)
		assert.Less(l, server.Socket().BytesRead(), int64(2*len(block.Data)))
		drains := 0
		client.OnDrain(func() { drains++ })
		flushed := client.Flush()
		for range sent {
			require.Len(l, await(l, server.Receive()).Data, len(block.Data))
		}
		await(l, flushed)
		assert.Equal(l, 1, drains)
		assert.False(l, client.NeedsDrain())
	})
}

func TestEmptyMessagesFillTheInboxToo(t *testing.T) {
	run(t, func(l *lab) {
		conn, p := l.ourServer(options{})
		p.send(slices.Repeat([]frame{{fin | text, ""}}, 5000)...)
		for conn.Socket().ReadableLength() == 0 || !conn.Socket().Paused() {
			l.turn()
		}
		echo(conn)
		p.expect(slices.Repeat([]frame{{fin | text, ""}}, 5000)...)
	})
}

func TestACancelledWaitConsumesNothing(t *testing.T) {
	inBothRoles(t, options{}, func(conn *websocket.Conn, p *peer) {
		ctx, cancel := context.WithCancel(p.rt.Context())
		var waits []func() error
		p.rt.RunWith(ctx, func() {
			waits = []func() error{later(conn.Receive()), later(conn.Ping()), later(conn.Wait())}
		})
		cancel()
		for _, wait := range waits {
			assert.ErrorIs(p, wait(), context.Canceled)
		}
		p.send(frame{pong, p.read().payload}, frame{fin | text, "kept"})
		assert.Equal(p, websocket.Text("kept"), await(p.lab, conn.Receive()))
	})
}

// later handles a promise's rejection now, and returns a function that awaits it.
func later[T any](p *nodeish.Promise[T]) func() error {
	p.OnSettled(func(T, error) {})
	return func() error { return failure(p) }
}

func TestAPongAnswersItsPingAndEarlierOnes(t *testing.T) {
	inBothRoles(t, options{}, func(conn *websocket.Conn, p *peer) {
		answered := 0
		for range 3 {
			conn.Ping().OnSettled(func(_ nodeish.Void, err error) {
				if err == nil {
					answered++
				}
			})
		}
		_, second, _ := p.read(), p.read(), p.read()
		p.send(frame{pong, "unasked!"}, frame{pong, ""})
		p.sync()
		assert.Zero(p, answered)
		p.send(frame{pong, second.payload})
		p.sync()
		assert.Equal(p, 2, answered)
	})
}

func TestAFloodOfPingsFromAPeerThatDoesNotRead(t *testing.T) {
	run(t, func(l *lab) {
		conn, p := l.ourServer(options{})
		sent := l.clog(conn, block)
		p.send(slices.Repeat([]frame{{ping, noise(125)}}, 20_000)...)
		p.send(frame{ping, "newest"}, frame{fin | text, "done"})
		await(l, conn.Receive())
		assert.Less(l, conn.Socket().WritableLength(), 512<<10)
		for f := p.read(); f != (frame{pong, "newest"}); f = p.read() {
			if f.first != pong {
				sent--
			}
		}
		assert.Zero(l, sent)
	})
}

func TestDropsAPeerThatFallsBehindAndServesTheOthers(t *testing.T) {
	const bound = 1 << 20
	run(t, func(l *lab) {
		s := l.site(websocket.ServerOptions{Options: options{MaxUnsent: bound}})
		deaf, _ := l.join(s, false)
		reader := l.dial(websocket.NewClient(l.rt, websocket.ClientOptions{}), "ws://"+s.web.Addr().String())
		for sent := 0; len(slices.Collect(s.Conns())) == 2; sent++ {
			require.Less(l, sent, 1000, "the server kept buffering")
			require.LessOrEqual(l, deaf.Socket().WritableLength(), bound+len(block.Data)+10)
			require.NoError(l, websocket.Broadcast(s.Conns(), block))
			require.Len(l, await(l, reader.Receive()).Data, len(block.Data))
		}
		assert.Equal(l, &websocket.CloseError{Code: 1006, Err: websocket.ErrBacklog}, await(l, deaf.Wait()))
		assert.ErrorIs(l, deaf.Send(block), websocket.ErrBacklog)

		require.NoError(l, s.newest().Send(websocket.Binary(make([]byte, 2*bound))), "one message may pass the bound")
		assert.Len(l, await(l, reader.Receive()).Data, 2*bound)
	})
}

func TestTimeoutsSpareASlowReaderButNotOneThatHasStopped(t *testing.T) {
	uvtest.SkipOnWindows(t, "Windows does not tell the progress of a write")
	for _, closes := range []bool{false, true} {
		inLab(t, func(l *lab) {
			defer l.rt.Hold()() // so that only Advance moves the clock
			conn, p := l.ourServer(options{IdleTimeout: 4 * time.Second, CloseTimeout: time.Second})
			conn.Pause()
			require.NoError(l, conn.Send(websocket.Binary(make([]byte, 64<<20))))
			if closes {
				require.NoError(l, conn.Close(1000, ""))
			}
			handle := conn.Socket().Handle()
			for range 6 {
				for before := handle.WriteQueueSize(); handle.WriteQueueSize() == before; l.turn() {
					uvtest.Must(p.in.Discard(64 << 10))
				}
				nodeishtest.Advance(l.rt, time.Second)
				require.False(l, conn.Socket().Destroyed())
			}
			for seconds := 0; !conn.Socket().Destroyed(); seconds++ {
				require.Less(l, seconds, 30)
				nodeishtest.Advance(l.rt, time.Second)
			}
			assert.ErrorIs(l, await(l, conn.Wait()), os.ErrDeadlineExceeded)
		})
	}
}

func TestBroadcastSuitsEachConnectionAndKeepsOrder(t *testing.T) {
	run(t, func(l *lab) {
		var conns []*websocket.Conn
		var peers []*peer
		add := func(conn *websocket.Conn, p *peer) { conns, peers = append(conns, conn), append(peers, p) }
		for _, o := range []options{{}, {Compress: true}, {}, {Compress: true}} {
			add(l.ourServer(o))
			add(l.ourClient(o))
		}
		fragmenting, fragments := l.ourServer(options{FragmentSize: 999})
		gone, _ := l.ourServer(options{})
		gone.Destroy(nil)
		all, long := slices.Values(append([]*websocket.Conn{nil, gone, fragmenting}, conns...)), strings.Repeat("x", 1000)
		for _, conn := range conns {
			require.NoError(l, conn.Send(websocket.Text("first")))
		}
		require.NoError(l, websocket.Broadcast(all, websocket.Text(long)))
		require.NoError(l, websocket.Broadcast(all, websocket.Binary([]byte("last"))))
		require.NoError(l, websocket.Broadcast(nil, message{}))
		for i, p := range peers {
			p.expect(frame{fin | text, "first"})
			if conns[i].Compressed() {
				assert.Equal(l, long, expand(p.read().payload))
			} else {
				p.expect(frame{fin | text, long})
			}
			p.expect(frame{fin | data, "last"})
		}
		fragments.expect(frame{text, long[:999]}, frame{fin | more, "x"}, frame{fin | data, "last"})
	})
}

func TestAnotherGoroutineIsRefused(t *testing.T) {
	run(t, func(l *lab) {
		s, client := l.site(websocket.ServerOptions{}), websocket.NewClient(l.rt, websocket.ClientOptions{})
		conn, p := l.join(s, false)
		for name, call := range map[string]func(){
			"Send":       func() { _ = conn.Send(message{}) },
			"Close":      func() { _ = conn.Close(1000, "") },
			"Destroy":    func() { conn.Destroy(nil) },
			"Receive":    func() { conn.Receive() },
			"Ping":       func() { conn.Ping() },
			"Flush":      func() { conn.Flush() },
			"Wait":       func() { conn.Wait() },
			"NeedsDrain": func() { conn.NeedsDrain() },
			"Pause":      conn.Pause,
			"Resume":     conn.Resume,
			"OnMessage":  func() { conn.OnMessage(func(message) {}) },
			"OnDrain":    func() { conn.OnDrain(func() {}) },
			"OnClose":    func() { conn.OnClose(func(*websocket.CloseError) {}) },
			"Broadcast":  func() { _ = websocket.Broadcast(s.Conns(), message{}) },
			"Server":     s.Close,
			"Mount":      func() { s.Mount(s.web, "/x", func(*websocket.Conn, *nodehttp.Request) {}) },
			"Dial":       func() { client.Dial("ws://"+s.web.Addr().String(), nil) },
		} {
			recovered := make(chan string)
			go func() {
				defer func() { recovered <- fmt.Sprint(recover()) }()
				call()
			}()
			assert.Contains(l, <-recovered, "Post", name)
		}
		p.sync()
	})
}
