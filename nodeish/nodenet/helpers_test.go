package nodenet_test

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

const anyPort = "127.0.0.1:0"

func noise(size int64) []byte {
	return uvtest.Must(io.ReadAll(io.LimitReader(rand.NewChaCha8([32]byte{}), size)))
}

func echo(s *nodenet.Socket) { stream.Pipe(s, s) }

func listen(rt *nodeish.Runtime, options nodenet.ServerOptions, f func(*nodenet.Socket)) *nodenet.Server {
	server := nodenet.NewServer(rt, options, f)
	uvtest.Must(server.Listen(anyPort).Await())
	return server
}

func connect(rt *nodeish.Runtime, server *nodenet.Server, options nodenet.ConnectOptions) *nodenet.Socket {
	return uvtest.Must(nodenet.Connect(rt, server.Addr().String(), options).Await())
}

// pair returns both ends of a connection.
func pair(rt *nodeish.Runtime, serverOptions nodenet.ServerOptions, clientOptions nodenet.ConnectOptions) (client, server *nodenet.Socket) {
	accepted, accept, _ := nodeish.NewPromise[*nodenet.Socket](rt)
	listener := listen(rt, serverOptions, accept)
	defer listener.Close()
	return connect(rt, listener, clientOptions), uvtest.Must(accepted.Await())
}

func plainPair(rt *nodeish.Runtime) (client, server *nodenet.Socket) {
	return pair(rt, nodenet.ServerOptions{}, nodenet.ConnectOptions{})
}

// exchange sends p and the end, and returns all that comes back.
func exchange(s *nodenet.Socket, p []byte) []byte {
	s.Write(p)
	s.End()
	return rest(s)
}

func rest(s *nodenet.Socket) []byte { return uvtest.Must(stream.ReadAll(s, 64<<20).Await()) }

// offLoop awaits blocking code.
func offLoop[T any](rt *nodeish.Runtime, f func() (T, error)) T {
	return uvtest.Must(nodeish.Go(rt, func(context.Context) (T, error) { return f() }).Await())
}

type halfCloser interface {
	net.Conn
	CloseWrite() error
}

// blockingExchange is exchange for a connection of the standard library.
func blockingExchange(conn halfCloser, p []byte) ([]byte, error) {
	defer conn.Close()
	go func() {
		_, _ = conn.Write(p) // a failure shows in what comes back
		_ = conn.CloseWrite()
	}()
	return io.ReadAll(conn)
}

// blockingEcho serves one connection of listener, and returns its address.
func blockingEcho(t *testing.T, listener net.Listener) string {
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			_, _ = io.Copy(conn, conn) // a failure shows in what comes back
		}
	}()
	return listener.Addr().String()
}

// startNode runs a script that prints a port, and returns that address.
func startNode(t *testing.T, script string, args ...string) string {
	cmd := nodetrace.Tool(t, "node", append([]string{"-e", script}, args...)...)
	stdout := uvtest.Must(cmd.StdoutPipe())
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	var port string
	uvtest.Must(fmt.Fscanln(stdout, &port))
	return "127.0.0.1:" + port
}

// runAgainst runs cmd, with the server's port as its last argument.
func runAgainst(rt *nodeish.Runtime, server *nodenet.Server, cmd *exec.Cmd, prefix string) string {
	cmd.Args = append(cmd.Args, fmt.Sprint(prefix, server.Addr().Port()))
	return string(offLoop(rt, cmd.Output))
}
