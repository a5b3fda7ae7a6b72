package nodenet_test

import (
	"bufio"
	"bytes"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

var identity = func() tls.Certificate {
	key := uvtest.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "test"}, IsCA: true, BasicConstraintsValid: true,
		DNSNames: []string{"localhost"}, IPAddresses: []net.IP{{127, 0, 0, 1}},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	der := uvtest.Must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: uvtest.Must(x509.ParseCertificate(der))}
}()

// trusting suits both sides. Version 0 means the newest.
func trusting(version uint16) *tls.Config {
	roots := x509.NewCertPool()
	roots.AddCert(identity.Leaf)
	return &tls.Config{Certificates: []tls.Certificate{identity}, RootCAs: roots, ClientCAs: roots, MaxVersion: version}
}

func identityFile(t *testing.T) string {
	path := filepath.Join(uvtest.TempDir(t), "identity.pem")
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: identity.Leaf.Raw})
	text = append(text, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: uvtest.Must(x509.MarshalPKCS8PrivateKey(identity.PrivateKey))})...)
	require.NoError(t, os.WriteFile(path, text, 0o600))
	return path
}

func securePair(rt *nodeish.Runtime) (client, server *nodenet.Socket) {
	return pair(rt, nodenet.ServerOptions{TLS: trusting(0)}, nodenet.ConnectOptions{TLS: trusting(0)})
}

func eachVersion(t *testing.T, f func(t *testing.T, version uint16, number string)) {
	t.Run("1.2", func(t *testing.T) { f(t, tls.VersionTLS12, "1.2") })
	t.Run("1.3", func(t *testing.T) { f(t, tls.VersionTLS13, "1.3") })
}

// tampered lets a test change what a client puts on the wire.
type tampered struct {
	net.Conn
	write func(p []byte) (int, error)
}

func (c *tampered) Write(p []byte) (int, error) { return c.write(p) }

func dialTLS(server *nodenet.Server, config *tls.Config) (*tls.Conn, *tampered) {
	conn := uvtest.Must(net.Dial("tcp", server.Addr().String()))
	wire := &tampered{conn, conn.Write}
	config.ServerName = "localhost"
	return tls.Client(wire, config), wire
}

func TestTLSWithPackageTLS(t *testing.T) {
	sent := noise(3 << 20)
	eachVersion(t, func(t *testing.T, version uint16, _ string) {
		theirs := blockingEcho(t, uvtest.Must(tls.Listen("tcp", anyPort, trusting(version))))
		nodetrace.Async(t, func(rt *nodeish.Runtime) {
			server := listen(rt, nodenet.ServerOptions{TLS: trusting(0)}, echo)
			defer server.Close()
			conn, _ := dialTLS(server, trusting(version))
			assert.True(t, bytes.Equal(sent, offLoop(rt, func() ([]byte, error) { return blockingExchange(conn, sent) })))

			client := uvtest.Must(nodenet.Connect(rt, theirs, nodenet.ConnectOptions{TLS: trusting(0)}).Await())
			assert.Equal(t, version, client.TLS().Version)
			assert.True(t, bytes.Equal(sent, exchange(client, sent)))
		})
	})
}

func TestTLSRecordsSplitAnywhere(t *testing.T) {
	eachVersion(t, func(t *testing.T, version uint16, _ string) {
		nodetrace.Async(t, func(rt *nodeish.Runtime) {
			server := listen(rt, nodenet.ServerOptions{TLS: trusting(0)}, echo)
			defer server.Close()
			conn, wire := dialTLS(server, trusting(version))
			wire.write = func(p []byte) (int, error) {
				for piece := range slices.Chunk(p, max(1, len(p)/30)) {
					uvtest.Must(wire.Conn.Write(piece))
					uvtest.Must(nodeish.Call(t.Context(), rt, func() (nodeish.Void, error) { return nodeish.Void{}, nil }))
				}
				return len(p), nil
			}
			assert.Equal(t, "bit by bit", string(offLoop(rt, func() ([]byte, error) { return blockingExchange(conn, []byte("bit by bit")) })))
		})
	})
}

func TestTLSFeatures(t *testing.T) {
	eachVersion(t, func(t *testing.T, version uint16, _ string) {
		nodetrace.Async(t, func(rt *nodeish.Runtime) {
			ours, theirs := trusting(version), trusting(0)
			ours.Certificates, ours.ClientAuth, ours.NextProtos = nil, tls.RequireAndVerifyClientCert, []string{"b"}
			ours.GetCertificate = func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
				assert.Contains(t, hello.Conn.RemoteAddr().String(), "127.0.0.1:")
				return &identity, nodetrace.Reason(rt.Sleep(0))
			}
			theirs.NextProtos, theirs.ClientSessionCache = []string{"a", "b"}, tls.NewLRUClientSessionCache(1)
			server := listen(rt, nodenet.ServerOptions{TLS: ours, SocketOptions: nodenet.SocketOptions{AllowHalfOpen: true}}, func(s *nodenet.Socket) {
				nodeish.Spawn(rt, func() error {
					request, state := rest(s), s.TLS()
					uvtest.Must(rt.Sleep(0).Await())
					w := stream.AwaitWriter(s)
					uvtest.Must(fmt.Fprintln(w, string(request), state.ServerName, state.NegotiatedProtocol, len(state.PeerCertificates), state.DidResume))
					return w.Close()
				})
			})
			defer server.Close()
			options := answering(server.Addr().Addr())
			options.TLS = theirs
			for _, want := range []string{"hi localhost b 1 false\n", "hi localhost b 1 true\n"} {
				client := uvtest.Must(nodenet.Connect(rt, fmt.Sprint("localhost:", server.Addr().Port()), options).Await())
				assert.Equal(t, want, string(exchange(client, []byte("hi"))))
			}
		})
	})
}

func TestTLSWithNodeAndCurl(t *testing.T) {
	eachVersion(t, func(t *testing.T, version uint16, number string) {
		file := identityFile(t)
		const prelude = `const tls = require('tls'), pem = require('fs').readFileSync(process.argv[1]);`
		t.Run("node", func(t *testing.T) {
			theirs := startNode(t, prelude+`tls.createServer({key: pem, cert: pem}, (s) => s.pipe(s))
				.listen(0, '127.0.0.1', function () { console.log('' + this.address().port) })`, file)
			cmd := nodetrace.Tool(t, "node", "-e", prelude+`tls.connect(+process.argv[2], '127.0.0.1', {ca: pem},
				function () { this.end(this.getProtocol()) }).pipe(process.stdout)`, file)
			nodetrace.Async(t, func(rt *nodeish.Runtime) {
				server := listen(rt, nodenet.ServerOptions{TLS: trusting(version)}, echo)
				defer server.Close()
				assert.Equal(t, "TLSv"+number, runAgainst(rt, server, cmd, ""))
				client := uvtest.Must(nodenet.Connect(rt, theirs, nodenet.ConnectOptions{TLS: trusting(version)}).Await())
				assert.Equal(t, "from go", string(exchange(client, []byte("from go"))))
			})
		})
		t.Run("curl", func(t *testing.T) {
			cmd := nodetrace.Tool(t, "curl", "-sS", "--noproxy", "*", "--cacert", file, "--tls-max", number)
			nodetrace.Async(t, func(rt *nodeish.Runtime) {
				server := listen(rt, nodenet.ServerOptions{TLS: trusting(0)}, func(s *nodenet.Socket) {
					nodeish.Spawn(rt, func() error {
						_, err := http.ReadRequest(bufio.NewReader(stream.AwaitReader(s)))
						s.WriteString("HTTP/1.0 200 OK\r\n\r\n" + tls.VersionName(s.TLS().Version))
						s.End()
						return err
					})
				})
				defer server.Close()
				assert.Equal(t, "TLS "+number, runAgainst(rt, server, cmd, "https://127.0.0.1:"))
			})
		})
	})
}

func nextTLSError(rt *nodeish.Runtime, server *nodenet.Server) *nodeish.Promise[error] {
	p, resolve, _ := nodeish.NewPromise[error](rt)
	server.OnTLSError(resolve)
	return p
}

func TestAStalledHandshakeTimesOut(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		server := listen(rt, nodenet.ServerOptions{TLS: trusting(0), HandshakeTimeout: 5 * time.Millisecond}, nil)
		defer server.Close()
		failure := nextTLSError(rt, server)
		staller := connect(rt, server, nodenet.ConnectOptions{})
		staller.Resume()
		assert.ErrorIs(t, uvtest.Must(failure.Await()), os.ErrDeadlineExceeded)
		assert.Zero(t, server.Connections())

		mute := listen(rt, nodenet.ServerOptions{}, func(s *nodenet.Socket) { s.Resume() })
		defer mute.Close()
		options := nodenet.ConnectOptions{TLS: trusting(0), HandshakeTimeout: 5 * time.Millisecond}
		assert.ErrorIs(t, nodetrace.Reason(nodenet.Connect(rt, mute.Addr().String(), options)), os.ErrDeadlineExceeded)
		options.HandshakeTimeout = 0
		assert.ErrorIs(t, nodetrace.Reason(nodeish.Timeout(rt, 20*time.Millisecond, func() (*nodenet.Socket, error) {
			return nodenet.Connect(rt, mute.Addr().String(), options).Await()
		})), context.DeadlineExceeded)
	})
}

func TestAStalledHandshakeHoldsNobodyUp(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		server := listen(rt, nodenet.ServerOptions{TLS: trusting(0)}, echo)
		staller := connect(rt, server, nodenet.ConnectOptions{})
		staller.WriteString("\x16\x03\x01")
		assert.Equal(t, "a", string(exchange(connect(rt, server, nodenet.ConnectOptions{TLS: trusting(0)}), []byte("a"))))
		uvtest.Must(server.Close().Await())
		assert.Empty(t, rest(staller))
	})
}

func TestTheRuntimeCanEndDuringAHandshake(t *testing.T) {
	assert.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		mute := nodenet.NewServer(rt, nodenet.ServerOptions{}, func(s *nodenet.Socket) { s.OnData(func([]byte) { rt.Exit(0) }) })
		mute.Listen(anyPort)
		nodenet.Connect(rt, mute.Addr().String(), nodenet.ConnectOptions{TLS: trusting(0)})
	}))
}

func TestHandshakeFailures(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		bare := nodenet.NewServer(rt, nodenet.ServerOptions{TLS: &tls.Config{}}, nil)
		assert.ErrorContains(t, nodetrace.Reason(bare.Listen(anyPort)), "no Certificates")

		server := listen(rt, nodenet.ServerOptions{TLS: trusting(0)}, func(*nodenet.Socket) { t.Error("announced") })
		defer server.Close()
		failure, wrongName := nextTLSError(rt, server), trusting(0)
		wrongName.ServerName = "other.invalid"
		assert.ErrorAs(t, nodetrace.Reason(nodenet.Connect(rt, server.Addr().String(), nodenet.ConnectOptions{TLS: wrongName})), new(x509.HostnameError))
		assert.Error(t, uvtest.Must(failure.Await()))

		failure = nextTLSError(rt, server)
		plain := connect(rt, server, nodenet.ConnectOptions{})
		defer plain.Destroy(nil)
		plain.WriteString("GET / HTTP/1.1\r\n\r\n")
		assert.ErrorAs(t, uvtest.Must(failure.Await()), new(tls.RecordHeaderError))
	})
}

func TestABrokenRecordFailsASocketThatIsWriting(t *testing.T) {
	for want, spoil := range map[string]func([]byte) []byte{
		"bad record MAC":            func(p []byte) []byte { p[len(p)-1]++; return p },
		io.ErrUnexpectedEOF.Error(): func(p []byte) []byte { return p[:len(p)-1] },
	} {
		nodetrace.Async(t, func(rt *nodeish.Runtime) {
			accepted, accept, _ := nodeish.NewPromise[*nodenet.Socket](rt)
			listener := listen(rt, nodenet.ServerOptions{TLS: trusting(0)}, accept)
			defer listener.Close()
			conn, wire := dialTLS(listener, trusting(0))
			defer wire.Close()
			offLoop(rt, func() (int, error) { return 0, conn.Handshake() })
			server := uvtest.Must(accepted.Await())
			fill(t, server)

			wire.write = func(p []byte) (int, error) { return wire.Conn.Write(spoil(bytes.Clone(p))) }
			uvtest.Must(conn.Write([]byte("spoilt")))
			require.NoError(t, wire.Conn.(*net.TCPConn).CloseWrite())
			assert.ErrorContains(t, nodetrace.Reason(stream.Finished(server)), want)
		})
	}
}

func TestRenegotiationIsRefused(t *testing.T) {
	const prelude = `const tls = require('tls'), pem = require('fs').readFileSync(process.argv[1]);
		const renegotiate = (s) => s.on('error', () => {}).once('data', () => s.renegotiate({}, (err) => err || s.end('agreed')));`
	file, config := identityFile(t), trusting(tls.VersionTLS12)
	config.Renegotiation = tls.RenegotiateFreelyAsClient
	theirs := startNode(t, prelude+`tls.createServer({key: pem, cert: pem}, renegotiate)
		.listen(0, '127.0.0.1', function () { console.log('' + this.address().port) })`, file)
	cmd := nodetrace.Tool(t, "node", "-e", prelude+`renegotiate(tls.connect(+process.argv[2], '127.0.0.1', {ca: pem}))`, file)
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		client := uvtest.Must(nodenet.Connect(rt, theirs, nodenet.ConnectOptions{TLS: config}).Await())
		client.WriteString("ready")
		assert.ErrorContains(t, nodetrace.Reason(stream.ReadAll(client, 100)), "no renegotiation")

		var failure error
		server := listen(rt, nodenet.ServerOptions{TLS: config}, func(s *nodenet.Socket) {
			s.OnError(func(err error) { failure = err })
			s.WriteString("ready")
		})
		runAgainst(rt, server, cmd, "")
		uvtest.Must(server.Close().Await())
		assert.ErrorContains(t, failure, "unexpected handshake message")
	})
}

func TestASlowHandshakeStepEndsTheTurn(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		start, turnIsOver := time.Now(), true
		config := &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
			assert.True(t, turnIsOver, "two slow steps in one turn")
			turnIsOver = false
			rt.SetImmediate(func() { turnIsOver = true })
			// No turn so far has been longer than the test, so this uses up any share of one.
			for work, began := time.Since(start)/4, time.Now(); time.Since(began) <= work; {
			}
			return &identity, nil
		}}
		server := listen(rt, nodenet.ServerOptions{TLS: config}, echo)
		defer server.Close()

		var replies []*nodeish.Promise[[]byte]
		for range 3 {
			conn, wire := dialTLS(server, trusting(0))
			greeted := make(chan struct{})
			wire.write = func(p []byte) (int, error) {
				defer close(greeted)
				wire.write = wire.Conn.Write
				return wire.Conn.Write(p)
			}
			replies = append(replies, nodeish.Go(rt, func(context.Context) ([]byte, error) { return blockingExchange(conn, []byte("hi")) }))
			<-greeted // blocks the loop, so that it finds all the greetings at once
		}
		for _, reply := range replies {
			assert.Equal(t, "hi", string(uvtest.Must(reply.Await())))
		}
	})
}

func TestABurstOfTLSClientsIsAcceptedOverSeveralTurns(t *testing.T) {
	const burst, perTurn = 40, 4
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		server := listen(rt, nodenet.ServerOptions{TLS: trusting(0)}, echo)
		defer server.Close()
		for range burst {
			defer uvtest.Must(net.Dial("tcp", server.Addr().String())).Close()
		}
		turn := func() (accepted int) {
			before := server.Connections()
			over, end, _ := nodeish.NewPromise[nodeish.Void](rt)
			rt.SetImmediate(func() { end(nodeish.Void{}) })
			uvtest.Must(over.Await())
			return server.Connections() - before
		}
		for server.Connections() < perTurn {
			assert.LessOrEqual(t, turn(), perTurn)
		}
		server.SetAccepting(false) // while the server rests, whose end must not undo this
		assert.Zero(t, turn()+turn()+turn())
		server.SetAccepting(true)
		for server.Connections() < burst {
			assert.LessOrEqual(t, turn(), perTurn)
		}
	})
}
