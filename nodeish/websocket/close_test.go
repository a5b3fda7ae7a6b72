package websocket_test

import (
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodeishtest"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/nodeish/websocket"
)

func TestAnswersThePeersClose(t *testing.T) {
	for _, want := range []websocket.CloseError{
		{Code: 1000}, {Code: 1003, Reason: "é"}, {Code: 1005}, {Code: 1007}, {Code: 1014}, {Code: 3000},
		{Code: 4999, Reason: strings.Repeat("x", 123)},
	} {
		inBothRoles(t, options{}, func(conn *websocket.Conn, p *peer) {
			echo(conn)
			f := closeFrame(want.Code, want.Reason)
			if want.Code == websocket.CloseNoStatus {
				f.payload = ""
			}
			p.send(f, frame{fin | text, "too late"})
			p.expect(f)
			p.expectEnd()
			assert.Equal(p, &want, await(p.lab, conn.Wait()))
		})
	}
}

func TestCloseWaitsForTheAnswer(t *testing.T) {
	inBothRoles(t, options{}, func(conn *websocket.Conn, p *peer) {
		require.NoError(p, conn.Send(websocket.Text("last")))
		require.NoError(p, conn.Close(4000, "bye"))
		require.NoError(p, conn.Close(4001, "again"))
		assert.ErrorIs(p, conn.Send(websocket.Text("late")), websocket.ErrClosed)
		p.expect(frame{fin | text, "last"}, closeFrame(4000, "bye"))
		p.send(frame{fin | text, "crossed"}, frame{ping, ""}, closeFrame(1000, "ok"))
		assert.Equal(p, websocket.Text("crossed"), await(p.lab, conn.Receive()))
		assert.Equal(p, &websocket.CloseError{Code: 1000, Reason: "ok"}, failure(conn.Receive()))
		p.expectEnd()
	})
}

func TestBadArgumentsLeaveTheConnectionOpen(t *testing.T) {
	inBothRoles(t, options{}, func(conn *websocket.Conn, p *peer) {
		for _, code := range []websocket.CloseCode{-1, 0, 999, 1004, 1006, 1015, 2999, 5000, 1<<16 + 1000} {
			assert.ErrorIs(p, conn.Close(code, ""), websocket.ErrInvalidData)
		}
		assert.ErrorContains(p, conn.Close(1000, strings.Repeat("x", 124)), "123 bytes")
		assert.ErrorContains(p, conn.Close(1000, "\xff"), "UTF-8")
		assert.ErrorContains(p, conn.Close(websocket.CloseNoStatus, "why"), "needs a code")
		assert.ErrorIs(p, conn.Send(websocket.Text("\xff")), websocket.ErrInvalidData)
		assert.ErrorIs(p, websocket.Broadcast(slices.Values([]*websocket.Conn{conn}), websocket.Text("\xff")), websocket.ErrInvalidData)
		p.sync()
	})
}

func TestLosesThePeer(t *testing.T) {
	inBothRoles(t, options{}, func(conn *websocket.Conn, p *peer) {
		p.send(frame{fin | text, "whole"}, frame{text, "half"})
		p.socket.End()
		assert.Equal(p, &websocket.CloseError{Code: 1006, Err: io.ErrUnexpectedEOF}, await(p.lab, conn.Wait()))
		assert.Equal(p, websocket.Text("whole"), await(p.lab, conn.Receive()))
		assert.ErrorIs(p, failure(conn.Receive()), websocket.ErrClosed)
		p.expectEnd()
	})
	inBothRoles(t, options{}, func(conn *websocket.Conn, p *peer) {
		pinging := conn.Ping()
		p.socket.Reset()
		assert.ErrorIs(p, failure(pinging), websocket.ErrClosed)
		assert.Equal(p, websocket.CloseAbnormal, await(p.lab, conn.Wait()).Code)
	})
}

func TestDropsAPeerThatNeverFinishesClosing(t *testing.T) {
	inLab(t, func(l *lab) {
		conn, p := l.ourServer(options{})
		start := l.rt.Now()
		require.NoError(l, conn.Close(1000, ""))
		nodeishtest.Advance(l.rt, 4*time.Second)
		p.send(frame{fin | text, "talk does not help"})
		outcome := await(l, conn.Wait())
		assert.Equal(l, websocket.CloseAbnormal, outcome.Code)
		assert.ErrorIs(l, outcome, os.ErrDeadlineExceeded)
		assert.Equal(l, websocket.DefaultCloseTimeout, l.rt.Now().Sub(start))
	})
	inLab(t, func(l *lab) {
		s := l.site(websocket.ServerOptions{})
		conn, p := l.join(s, false)
		p.send(closeFrame(1000, "")) // but it does not end its socket
		await(l, s.web.Close())
		assert.True(l, conn.Socket().Destroyed())
	})
}

func TestPingsAndThenDropsASilentPeer(t *testing.T) {
	uvtest.SkipOnWindows(t, "the virtual clock may leap while a frame is on its way")
	inLab(t, func(l *lab) {
		conn, p := l.ourServer(options{IdleTimeout: 40 * time.Second})
		heard := l.rt.Now()
		for range 3 {
			p.expect(frame{ping, ""})
			assert.WithinRange(l, l.rt.Now(), heard.Add(20*time.Second), heard.Add(30*time.Second))
			p.send(frame{pong, ""})
			heard = l.rt.Now()
		}
		assert.ErrorIs(l, await(l, conn.Wait()), os.ErrDeadlineExceeded)
		assert.WithinRange(l, l.rt.Now(), heard.Add(40*time.Second), heard.Add(50*time.Second))
	})
}

func TestIdleTimeoutSparesWhomItShould(t *testing.T) {
	uvtest.SkipOnWindows(t, "the virtual clock may leap while a frame is on its way")
	inLab(t, func(l *lab) {
		server, client := l.pair(options{})
		unlimited, p := l.ourServer(options{IdleTimeout: -1})
		paused, _ := l.ourServer(options{})
		paused.Pause()
		await(l, l.rt.Sleep(10*time.Minute))
		for _, conn := range []*websocket.Conn{server, client, unlimited, paused} {
			assert.NoError(l, conn.Send(message{}))
		}
		p.expect(frame{fin | text, ""})
	})
}

func TestIdleTimeoutReachesEveryConnection(t *testing.T) {
	inLab(t, func(l *lab) {
		s := l.site(websocket.ServerOptions{})
		for range 300 { // more than one turn visits
			l.join(s, false)
		}
		for _, conn := range s.accepted {
			assert.ErrorIs(l, await(l, conn.Wait()), os.ErrDeadlineExceeded)
		}
		assert.Empty(l, slices.Collect(s.Conns()))
	})
}

func TestShutsDownGracefully(t *testing.T) {
	run(t, func(l *lab) {
		s := l.site(websocket.ServerOptions{})
		conn, p := l.join(s, false)
		late, res := l.ask(s.web, "GET / HTTP/1.1\r\nHost: a\r\n\r\n")
		require.Equal(l, "page", bodyOf(res))
		require.NoError(l, conn.Send(websocket.Text("last")))
		late.socket.WriteString(opening("/", ""))
		closed := s.web.Close()
		assert.Equal(l, http.StatusServiceUnavailable, uvtest.Must(http.ReadResponse(late.in, nil)).StatusCode)
		p.expect(frame{fin | text, "last"}, closeFrame(websocket.CloseGoingAway, ""))
		assert.False(l, conn.Socket().Destroyed())
		p.send(closeFrame(websocket.CloseGoingAway, ""))
		p.socket.End()
		await(l, closed)
	})
}

func TestCloseAllConnectionsEndsAShutdown(t *testing.T) {
	run(t, func(l *lab) {
		s := l.site(websocket.ServerOptions{Options: options{CloseTimeout: time.Hour}})
		conn, p := l.join(s, false)
		closed := s.web.Close()
		p.expect(closeFrame(websocket.CloseGoingAway, ""))
		s.CloseAllConnections()
		assert.ErrorIs(l, await(l, conn.Wait()), stream.ErrDestroyed)
		await(l, closed)
	})
}

func TestUseAfterClose(t *testing.T) {
	cause := errors.New("enough")
	var outlived *websocket.Conn
	inBothRoles(t, options{}, func(conn *websocket.Conn, p *peer) {
		told := 0
		conn.OnClose(func(*websocket.CloseError) { told++ })
		conn.Destroy(cause)
		conn.Destroy(nil)
		assert.Zero(p, told)
		for range 2 { // before the listeners are told, and after
			for _, err := range []error{conn.Send(message{}), failure(conn.Ping()), failure(conn.Flush()), failure(conn.Receive())} {
				assert.Equal(p, &websocket.CloseError{Code: 1006, Err: cause}, err)
			}
			conn.Pause()
			conn.Resume()
			assert.NoError(p, conn.Close(1000, ""))
			assert.False(p, conn.NeedsDrain())
		}
		conn.OnClose(func(*websocket.CloseError) { told++ })()
		assert.ErrorIs(p, await(p.lab, conn.Wait()), cause)
		assert.Equal(p, 1, told)
		outlived = conn
	})
	assert.ErrorIs(t, outlived.Send(message{}), websocket.ErrClosed)
	assert.NoError(t, outlived.Close(1000, ""))
	outlived.OnMessage(func(message) {})()
	outlived.Resume()
	outlived.Destroy(nil)
}

func TestAPanicClosesOnlyItsConnection(t *testing.T) {
	explode := func() { panic("boom") }
	for name, handler := range map[string]websocket.Handler{
		"handler":  func(*websocket.Conn, *nodehttp.Request) { explode() },
		"listener": func(conn *websocket.Conn, _ *nodehttp.Request) { conn.OnMessage(func(message) { explode() }) },
		"async": websocket.Async(func(conn *websocket.Conn, _ *nodehttp.Request) error {
			_, _ = conn.Receive().Await()
			explode()
			return nil
		}),
		"error": websocket.Async(func(*websocket.Conn, *nodehttp.Request) error { return errors.New("boom") }),
	} {
		t.Run(name, func(t *testing.T) {
			run(t, func(l *lab) {
				var uncaught []error
				l.rt.OnUncaught(func(err error) { uncaught = append(uncaught, err) })
				s := l.site(websocket.ServerOptions{})
				s.Mount(s.web, "/bad", handler)
				_, witness := l.join(s, false)
				p, _ := l.ask(s.web, opening("/bad", ""))
				p.send(frame{fin | text, "1"}, frame{fin | text, "2"})
				p.expect(closeFrame(websocket.CloseInternalError, ""))
				p.expectEnd()
				witness.sync()
				require.Len(l, uncaught, 1)
				assert.ErrorContains(l, uncaught[0], "boom")
			})
		})
	}
}

func TestAPanicInOnCloseSparesTheOtherListeners(t *testing.T) {
	inBothRoles(t, options{}, func(conn *websocket.Conn, p *peer) {
		var uncaught error
		p.rt.OnUncaught(func(err error) { uncaught = err })
		conn.OnClose(func(*websocket.CloseError) { panic("boom") })
		p.send(closeFrame(1000, ""))
		assert.Equal(p, websocket.CloseNormal, await(p.lab, conn.Wait()).Code)
		assert.ErrorAs(p, uncaught, new(*nodeish.PanicError))
	})
}
