package nodenet_test

import (
	"bytes"
	"context"
	"crypto/tls"
	"io"
	"net"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

func asServer() nodenet.TLSOptions { return nodenet.TLSOptions{Config: trusting(0), Server: true} }

func asClient(version uint16) nodenet.TLSOptions {
	config := trusting(version)
	config.ServerName = "localhost"
	return nodenet.TLSOptions{Config: config}
}

func readExactly(s *nodenet.Socket, size int) []byte {
	p := make([]byte, size)
	uvtest.Must(io.ReadFull(stream.AwaitReader(s), p))
	return p
}

func acceptStartTLS(socket *nodenet.Socket, config *tls.Config) error {
	socket.WriteString("220 ready for TLS\r\n") // goes in the clear
	_, err := socket.StartTLS(nodenet.TLSOptions{Config: config, Server: true}).Await()
	return err
}

func TestStartTLSWithPackageTLS(t *testing.T) {
	sent := noise(1 << 20)
	eachVersion(t, func(t *testing.T, version uint16, _ string) {
		nodetrace.Async(t, func(rt *nodeish.Runtime) {
			server := listen(rt, nodenet.ServerOptions{}, func(s *nodenet.Socket) {
				nodeish.Spawn(rt, func() error {
					assert.Equal(t, "STARTTLS", string(readExactly(s, 8)))
					assert.NoError(t, acceptStartTLS(s, trusting(0)))
					assert.Equal(t, version, s.TLS().Version)
					echo(s)
					return nil
				})
			})
			defer server.Close()
			conn := uvtest.Must(net.Dial("tcp", server.Addr().String()))
			assert.True(t, bytes.Equal(sent, offLoop(rt, func() ([]byte, error) {
				uvtest.Must(io.WriteString(conn, "STARTTLS"))
				assert.Equal(t, "220 ready for TLS\r\n", string(uvtest.Must(io.ReadAll(io.LimitReader(conn, 19)))))
				return blockingExchange(tls.Client(conn, asClient(version).Config), sent)
			})))
		})
	})
}

// The client does not wait for an answer, so its hello arrives among the plain bytes.
func TestStartTLSDividesTheWritesAtTheCall(t *testing.T) {
	for _, size := range []int64{0, 5, 6 << 20} {
		nodetrace.Async(t, func(rt *nodeish.Runtime) {
			client, server := plainPair(rt)
			plain := noise(size)
			client.Write(plain[:size/2])
			client.Write(plain[size/2:]) // behind a write in flight, if that was large
			secured := client.StartTLS(asClient(0))
			assert.Nil(t, client.TLS())
			client.WriteString("secret")
			client.End()
			client.Resume()

			assert.True(t, bytes.Equal(plain, readExactly(server, len(plain))))
			uvtest.Must(server.StartTLS(asServer()).Await())
			assert.Equal(t, "secret", string(rest(server)))
			uvtest.Must(secured.Await())
			assert.NoError(t, awaitClose(client))
		})
	}
}

func TestProtectedDataFollowsTheHandlersOfStartTLS(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		client, server := plainPair(rt)
		r := &recorder{}
		server.SetProtocol(r)
		server.StartTLS(asServer()).OnSettled(func(_ nodeish.Void, err error) { r.note("secured", nil); assert.NoError(t, err) })
		client.StartTLS(asClient(0))
		exchange(client, []byte("a"))
		assert.NoError(t, awaitClose(server))
		assert.Equal(t, []string{"secured", "data:a", "end", "close"}, r.events)
	})
}

func TestBytesAheadOfTheHandshakeAreNeverDelivered(t *testing.T) {
	ways := map[string]func(s *nodenet.Socket, rest []byte) *nodeish.Promise[nodeish.Void]{
		"put back before the call": func(s *nodenet.Socket, rest []byte) *nodeish.Promise[nodeish.Void] {
			s.Unshift(rest)
			return s.StartTLS(asServer())
		},
		"put back after it": func(s *nodenet.Socket, rest []byte) *nodeish.Promise[nodeish.Void] {
			defer s.Unshift(rest)
			return s.StartTLS(asServer())
		},
		"put back during the handshake": func(s *nodenet.Socket, rest []byte) *nodeish.Promise[nodeish.Void] {
			options, rest := asServer(), bytes.Clone(rest)
			options.Config.GetConfigForClient = func(*tls.ClientHelloInfo) (*tls.Config, error) {
				s.Unshift(rest)
				return nil, nil
			}
			return s.StartTLS(options)
		},
	}
	for name, start := range ways {
		t.Run(name, func(t *testing.T) {
			nodetrace.Async(t, func(rt *nodeish.Runtime) {
				client, server := plainPair(rt)
				var secured *nodeish.Promise[nodeish.Void]
				r := &recorder{react: func(event string, p []byte) {
					if secured == nil {
						server.WriteString("ok")
						secured = start(server, p[len("STARTTLS"):])
						secured.OnSettled(func(nodeish.Void, error) {})
					}
				}}
				server.SetProtocol(r)
				client.WriteString("STARTTLS" + "DELETE EVERYTHING")
				assert.Equal(t, "ok", string(readExactly(client, 2)))
				_ = nodetrace.Reason(client.StartTLS(asClient(0))) // its side may be complete
				assert.Error(t, nodetrace.Reason(secured))
				client.Destroy(nil)
				assert.Error(t, awaitClose(server))
				assert.Equal(t, []string{"data:STARTTLSDELETE EVERYTHING", "close"}, r.events)
			})
		})
	}
}

func TestAReadThatDoesNotWaitForStartTLSGetsNoPlainBytes(t *testing.T) {
	for _, putBack := range []string{"never", "at once", "during the handshake"} {
		t.Run(putBack, func(t *testing.T) {
			nodetrace.Async(t, func(rt *nodeish.Runtime) {
				client, server := plainPair(rt)
				defer client.Destroy(nil)
				client.OnError(func(error) {})
				client.WriteString("STARTTLS" + "DELETE EVERYTHING")
				readExactly(server, len("STARTTLS"))
				var taken []byte
				if putBack != "never" {
					taken = readExactly(server, len("DELETE EVERYTHING"))
				}
				secured := server.StartTLS(asServer())
				read := server.Read(0)
				if putBack == "during the handshake" {
					uvtest.Must(rt.Sleep(0).Await())
				}
				server.Unshift(taken)
				results := nodeish.AllSettled(rt, read)
				client.End()
				assert.Error(t, nodetrace.Reason(secured))
				assert.Empty(t, string(uvtest.Must(results.Await())[0].Value))
			})
		})
	}
}

func TestAFailedStartTLSSendsNothingInTheClear(t *testing.T) {
	type promise = *nodeish.Promise[nodeish.Void]
	soon := asServer()
	soon.HandshakeTimeout = time.Millisecond
	failures := map[string]struct {
		start func(s *nodenet.Socket) promise
		want  string
	}{
		"no config": {func(s *nodenet.Socket) promise { return s.StartTLS(nodenet.TLSOptions{}) }, "config is nil"},
		"no certificate": {func(s *nodenet.Socket) promise {
			return s.StartTLS(nodenet.TLSOptions{Config: &tls.Config{}, Server: true})
		}, "no Certificates"},
		"no name": {func(s *nodenet.Socket) promise { return s.StartTLS(nodenet.TLSOptions{Config: &tls.Config{}}) }, "ServerName"},
		"timeout": {func(s *nodenet.Socket) promise { return s.StartTLS(soon) }, os.ErrDeadlineExceeded.Error()},
		"ended":   {func(s *nodenet.Socket) promise { s.End(); return s.StartTLS(asServer()) }, "has ended"},
		"twice": {func(s *nodenet.Socket) promise {
			s.StartTLS(asServer()).OnSettled(func(nodeish.Void, error) {})
			return s.StartTLS(asServer())
		}, "TLS already"},
		"destroyed": {func(s *nodenet.Socket) promise {
			s.Runtime().SetImmediate(func() { s.Destroy(nil) })
			return s.StartTLS(asServer())
		}, stream.ErrDestroyed.Error()},
		"cancelled": {func(s *nodenet.Socket) (p promise) {
			ctx, cancel := context.WithCancel(context.Background())
			defer cancel()
			s.Runtime().RunWith(ctx, func() { p = s.StartTLS(asServer()) })
			return p
		}, context.Canceled.Error()},
	}
	for name, failure := range failures {
		t.Run(name, func(t *testing.T) {
			nodetrace.Async(t, func(rt *nodeish.Runtime) {
				peer, socket := plainPair(rt)
				secured := failure.start(socket)
				secured.OnSettled(func(nodeish.Void, error) {})
				socket.WriteString("secret")
				rt.SetImmediate(func() { socket.WriteString("more") })
				assert.ErrorContains(t, nodetrace.Reason(secured), failure.want)
				assert.True(t, socket.Destroyed())
				assert.Nil(t, socket.TLS())
				assert.Empty(t, rest(peer))
				assert.NoError(t, awaitClose(peer))
			})
		})
	}
}
