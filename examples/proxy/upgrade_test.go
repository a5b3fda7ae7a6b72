package main

import (
	"bufio"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

// A wire is one end of a connection, with what has been read ahead from it.
type wire struct {
	*net.TCPConn
	in *bufio.Reader
}

func dial(t *testing.T, proxy uvtest.Server) wire {
	conn := uvtest.Must(net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(proxy.Addr)))
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	return wire{conn, bufio.NewReader(conn)}
}

func (w wire) ask(request string) (*http.Response, error) {
	fmt.Fprint(w, request)
	return http.ReadResponse(w.in, nil)
}

func (w wire) rest() string { return string(uvtest.Must(io.ReadAll(w.in))) }

func upgradeTo(protocol string) string {
	return "GET / HTTP/1.1\r\nHost: h\r\nConnection: Upgrade, Private\r\nPrivate: 1\r\nUpgrade: " + protocol + "\r\n\r\n"
}

// tunnels starts a proxy, and returns a function that opens a tunnel through it.
func tunnels(t *testing.T) (open func() (client, backend wire)) {
	accepted := make(chan wire)
	proxy, _, _ := start(t, func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "map[Connection:[Upgrade] Upgrade:[chat] X-Forwarded-For:[127.0.0.1]]", fmt.Sprint(r.Header))
		conn, buffered, err := http.NewResponseController(w).Hijack()
		fmt.Fprint(uvtest.Must(conn, err), "HTTP/1.1 101 Yes\r\nConnection: upgrade\r\nUpgrade: chat\r\nKey: k\r\n\r\nwelcome\n")
		accepted <- wire{conn.(*net.TCPConn), buffered.Reader}
	})
	return func() (client, backend wire) {
		client = dial(t, proxy)
		response := uvtest.Must(client.ask(upgradeTo("chat") + "early\n"))
		assert.Equal(t, "101 Yes map[Connection:[Upgrade] Key:[k] Upgrade:[chat]]", fmt.Sprint(response.Status, " ", response.Header))
		backend = <-accepted
		t.Cleanup(func() { _ = backend.Close() })
		assert.Equal(t, "welcome\n", uvtest.Must(client.in.ReadString('\n')))
		assert.Equal(t, "early\n", uvtest.Must(backend.in.ReadString('\n')))
		return client, backend
	}
}

func eachWay(t *testing.T, f func(from, to wire)) {
	open := tunnels(t)
	f(open())
	client, backend := open()
	f(backend, client)
}

func TestEachDirectionOfATunnelEndsByItself(t *testing.T) {
	eachWay(t, func(from, to wire) {
		fmt.Fprint(from, "question")
		require.NoError(t, from.CloseWrite())
		assert.Equal(t, "question", to.rest())
		fmt.Fprint(to, "answer")
		require.NoError(t, to.CloseWrite())
		assert.Equal(t, "answer", from.rest())
	})
}

func TestATunnelPassesABreakOn(t *testing.T) {
	uvtest.SkipOnWine(t, "Wine turns package net's reset into an orderly close")
	eachWay(t, func(from, to wire) {
		require.NoError(t, from.SetLinger(0))
		require.NoError(t, from.Close())
		_, err := io.ReadAll(to.in)
		require.Error(t, err)
		assert.NotErrorIs(t, err, os.ErrDeadlineExceeded)
	})
}

func TestATunnelPushesBackAndLosesNothing(t *testing.T) {
	eachWay(t, func(from, to wire) {
		content, sent := rand.NewChaCha8([32]byte{}), crc32.NewIEEE()
		var err error
		for total, block := 0, make([]byte, 64<<10); err == nil; total += len(block) {
			require.Less(t, total, 64<<20, "nobody is reading")
			uvtest.Must(content.Read(block))
			require.NoError(t, from.SetWriteDeadline(time.Now().Add(100*time.Millisecond)))
			var n int
			n, err = from.Write(block)
			sent.Write(block[:n])
		}
		require.ErrorIs(t, err, os.ErrDeadlineExceeded)
		require.NoError(t, from.CloseWrite())
		received := []byte(to.rest())
		uvtest.SkipOnWindows(t, "a write that times out does not tell how much it has sent")
		assert.Equal(t, sent.Sum32(), crc32.ChecksumIEEE(received))
	})
}

func TestAnUpgradeThatFailsLeavesAnOrdinaryConnection(t *testing.T) {
	refuse := func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusForbidden)
		assert.NoError(t, http.NewResponseController(w).Flush())
		fmt.Fprint(w, "no ", r.Header.Get("Upgrade"))
	}
	proxy, _, backends := start(t, refuse, refuse)
	backends[1].Close()
	client := dial(t, proxy)
	assert.Equal(t, "403 no chat", text(client.ask(upgradeTo("chat"))))
	assert.Equal(t, "403 no ", text(client.ask(upgradeTo("h2c"))))
	backends[0].Close()
	for range 2 {
		assert.Equal(t, "502 Bad Gateway\n", text(client.ask(upgradeTo("chat"))))
	}
}

func TestAClientThatLeavesDuringAnUpgradeFreesTheBackend(t *testing.T) {
	uvtest.SkipOnWine(t, "Wine turns package net's reset into an orderly close")
	arrived, left := make(chan struct{}), make(chan struct{})
	proxy, _, _ := start(t, func(_ http.ResponseWriter, r *http.Request) {
		close(arrived)
		<-r.Context().Done()
		close(left)
	})
	client := dial(t, proxy)
	fmt.Fprint(client, upgradeTo("chat"))
	<-arrived
	require.NoError(t, client.SetLinger(0))
	require.NoError(t, client.Close())
	<-left
}

func TestForwardsInterimResponses(t *testing.T) {
	proxy, _, _ := start(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Link", "</a>")
		w.WriteHeader(http.StatusEarlyHints)
		if r.URL.Path == "/refuse" {
			w.WriteHeader(http.StatusForbidden)
		} else {
			named("got ")(w, r)
		}
	})
	const post = "POST / HTTP/1.1\r\nHost: h\r\nExpect: 100-continue\r\nContent-Length: 4\r\n\r\n"
	client := dial(t, proxy)
	hints := uvtest.Must(client.ask(post))
	assert.Equal(t, "103 </a>", fmt.Sprint(hints.StatusCode, " ", hints.Header.Get("Link")))
	assert.Equal(t, "100 ", text(client.ask("")))
	assert.Equal(t, "200 got body", text(client.ask("body")))

	assert.Equal(t, "103 ", text(client.ask(strings.Replace(post, "/", "/refuse", 1))))
	assert.Equal(t, "403 ", text(client.ask("")), "the body was never asked for")
	assert.Equal(t, "200 got ", text(dial(t, proxy).ask("GET / HTTP/1.0\r\n\r\n")), "HTTP/1.0 has none")
}
