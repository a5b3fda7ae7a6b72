//go:build unix

package exhausttest

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/cluster"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/uv/uvnet"
)

// A server greets its clients until ctx ends. It tells where it listens, and each
// failure to accept.
type server func(ctx context.Context, t *testing.T, listening func(address string), failed func(error)) error

var servers = map[string]server{
	"uvnet": func(ctx context.Context, t *testing.T, listening func(string), failed func(error)) error {
		n := uvtest.Must(uvnet.New())
		context.AfterFunc(ctx, func() { assert.NoError(t, n.Close()) })
		listener := uvtest.Must(n.Listen("tcp", uvtest.AnyPort.String()))
		listening(listener.Addr().String())
		for {
			switch conn, err := listener.Accept(); {
			case errors.Is(err, net.ErrClosed):
				return ctx.Err()
			case err != nil:
				assertTemporary(t, err)
				failed(err)
			default:
				uvtest.Must(io.WriteString(conn, "hello"))
			}
		}
	},
	"nodenet on a pipe": func(ctx context.Context, t *testing.T, listening func(string), failed func(error)) error {
		return nodeish.Run(ctx, func(rt *nodeish.Runtime) {
			path := filepath.Join(uvtest.TempDir(t), "pipe")
			s := nodenet.NewServer(rt, nodenet.ServerOptions{}, func(socket *nodenet.Socket) { socket.Write([]byte("hello")) })
			s.OnError(failed)
			s.ListenPipe(path)
			listening(path)
		})
	},
	"nodehttp": func(ctx context.Context, _ *testing.T, listening func(string), failed func(error)) error {
		return nodeish.Run(ctx, func(rt *nodeish.Runtime) {
			s := nodehttp.NewServer(rt, nodehttp.ServerOptions{}, greet)
			s.OnError(failed)
			s.Listen(uvtest.AnyPort.String())
			listening(s.Addr().String())
		})
	},
	"nodehttp with no listener for errors": func(ctx context.Context, _ *testing.T, listening func(string), failed func(error)) error {
		log.SetOutput(logWriter(failed))
		return nodeish.Run(ctx, func(rt *nodeish.Runtime) {
			s := nodehttp.NewServer(rt, nodehttp.ServerOptions{}, greet)
			s.Listen(uvtest.AnyPort.String())
			listening(s.Addr().String())
		})
	},
	"cluster": func(ctx context.Context, _ *testing.T, listening func(string), failed func(error)) error {
		options := cluster.Options{Workers: 1, InProcess: true, Primary: func(p *cluster.Primary) {
			p.OnListening(listening)
			p.OnError(failed)
		}}
		return cluster.Run(ctx, options, func(rt *nodeish.Runtime) {
			nodehttp.NewServer(rt, nodehttp.ServerOptions{}, greet).Listen(uvtest.AnyPort.String())
		})
	},
}

// A logWriter reports each line as an error.
type logWriter func(error)

func (w logWriter) Write(p []byte) (int, error) {
	w(errors.New(string(p)))
	return len(p), nil
}

func TestAServerNamesTheShortageAndThenServesTheClientThatWaited(t *testing.T) {
	for name, serve := range servers {
		t.Run(name, func(t *testing.T) {
			uvtest.Isolate(t, func() {
				ctx, stop := context.WithCancel(t.Context())
				defer stop()
				address, failures, ended := make(chan string, 1), make(chan error, 16), make(chan error, 1)
				go func() { ended <- serve(ctx, t, func(a string) { address <- a }, func(err error) { failures <- err }) }()
				client, connect := newClient(t, <-address)

				hoard := uvtest.TakeAllDescriptors(t)
				connect()
				select {
				case err := <-failures:
					assert.ErrorContains(t, err, "EMFILE")
				case err := <-ended:
					require.Fail(t, "the server ended", "%v", err)
				}
				hoard.ReleaseAll()

				uvtest.Must(client.WriteString("GET / HTTP/1.1\r\nHost: a\r\n\r\n"))
				_, err := client.Read(make([]byte, 1))
				assert.NoError(t, err)
				stop()
				assert.ErrorIs(t, <-ended, context.Canceled)
				assert.Empty(t, failures)
			})
		})
	}
}

// newClient makes a socket now, so that connecting needs no descriptor.
func newClient(t *testing.T, address string) (client *os.File, connect func()) {
	var to syscall.Sockaddr = &syscall.SockaddrUnix{Name: address}
	family := syscall.AF_UNIX
	if addr, err := netip.ParseAddrPort(address); err == nil {
		family, to = syscall.AF_INET, &syscall.SockaddrInet4{Addr: addr.Addr().As4(), Port: int(addr.Port())}
	}
	fd := uvtest.Must(syscall.Socket(family, syscall.SOCK_STREAM, 0))
	client = os.NewFile(uintptr(fd), "client")
	t.Cleanup(func() { assert.NoError(t, client.Close()) })
	return client, func() { require.NoError(t, syscall.Connect(fd, to)) }
}

// assertTemporary checks what package net says of a shortage.
func assertTemporary(t *testing.T, err error) {
	op, ok := errors.AsType[*net.OpError](err)
	assert.True(t, ok && op.Temporary() && !op.Timeout(), "%v", err)
}
