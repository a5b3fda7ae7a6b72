//go:build linux

package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/uvgo-dev/uvgo/bench/internal/load"
	"github.com/uvgo-dev/uvgo/bench/internal/server"
)

const (
	// burstSize fits in the shortest listener's backlog, which holds 511.
	burstSize = 400
	// steadyRate is the requests a second of the connections that a burst disturbs.
	steadyRate = 10_000
)

func tlsBenchmarks() []benchmark {
	servers := []contender{httpsPeer("nodehttp", "nodehttp"), httpsPeer("fasthttp", "fasthttp")}
	asFasthttp := target{who: "nodehttp", atMost: 1, of: "fasthttp"}
	const slowdown = 2
	return []benchmark{
		requestBenchmark("tls-hello", "HTTPS hello on kept connections", httpsRequests, servers, asFasthttp),
		{
			name: "tls-handshakes", title: "A full TLS handshake and one hello, 16 at a time",
			metrics: []metric{{name: "CPU µs/connection"}, {name: "connections/s"}}, sizes: []int{16},
			contenders: servers, targets: []target{asFasthttp}, measure: handshakes, together: true,
		},
		{
			name: "tls-burst", title: fmt.Sprintf("HTTPS hello at %s a second, while %d handshakes begin at once", count(steadyRate), burstSize),
			metrics: []metric{
				{name: "p99 ms", decimals: 2}, {name: "p99 ms with no burst", decimals: 2, published: true},
				slowdown: {name: "p99 ÷ that with no burst", decimals: 2}, {name: "ms for the burst", published: true},
			},
			sizes: []int{128}, contenders: servers, measure: latencyInBurst, mostRounds: slowRounds,
			targets: []target{{who: "nodehttp", metric: slowdown, atMost: 1.1}},
		},
	}
}

// httpsPeer serves a hello with the harness's certificate.
func httpsPeer(name, folder string) contender {
	return contender{name: name, prepare: func(h *harness) ([]string, error) {
		file := filepath.Join(h.scratch, "server.pem")
		line, err := goProgram("./peers/"+folder, "hello", file)(h)
		return line, errors.Join(err, os.WriteFile(file, identity().pem, 0o600))
	}}
}

func httpsRequests() load.Protocol { return load.TLS(identity().client, helloRequests(1))() }

// credentials are a server's certificate and key, and the settings of a client that trusts it.
type credentials struct {
	pem    []byte
	client *tls.Config
}

var identity = sync.OnceValue(func() credentials {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		panic(err) // the arguments are fixed, here and below
	}
	template := &x509.Certificate{DNSNames: []string{"localhost"}, NotAfter: time.Now().Add(24 * time.Hour)}
	certificate, errCertificate := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	private, errKey := x509.MarshalPKCS8PrivateKey(key)
	if err := errors.Join(errCertificate, errKey); err != nil {
		panic(err)
	}
	text := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})...)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(text)
	return credentials{text, &tls.Config{RootCAs: roots, ServerName: "localhost", MinVersion: tls.VersionTLS13}}
})

func handshakes(h *harness, line []string, connections int) ([]float64, error) {
	return h.underLoad(line, connections, httpsRequests, func(s *server.Server, clients *load.Clients) ([]float64, error) {
		return h.timeRequests(s, repeated(func() (load.Result, error) {
			if err := clients.Redial(); err != nil {
				return load.Result{}, err
			}
			return clients.Run(0)
		}))
	})
}

func latencyInBurst(h *harness, line []string, connections int) ([]float64, error) {
	return h.underLoad(line, connections, httpsRequests, func(s *server.Server, clients *load.Clients) ([]float64, error) {
		if _, err := clients.Run(slice); err != nil { // or the first requests would raise the p99 with no burst
			return nil, err
		}
		quiet, err := clients.RunAtRate(steadyRate, h.duration, nil)
		if err != nil {
			return nil, err
		}
		burst := load.NewBurst(s.Addr, identity().client, burstSize)
		defer burst.Close()
		disturbed, err := clients.RunAtRate(steadyRate, h.duration, burst)
		if err != nil {
			return nil, err
		}
		with, without := milliseconds(disturbed.Latency(0.99)), milliseconds(quiet.Latency(0.99))
		return []float64{with, without, with / without, milliseconds(burst.Took)}, nil
	})
}
