//go:build linux

// Package job is what the servers written in Go have in common: their command line,
// and the work that is the same whichever library carries it.
//
//	PROGRAM JOB [PEM-FILE]
//
// A file that holds a certificate and its key turns TLS on.
package job

import (
	"bufio"
	"crypto/tls"
	"fmt"
	"log"
	"net"
	"os"
	"runtime"
	"strconv"
)

// Greeting is the body of a hello.
const Greeting = "Hello, World!"

// Pid is sent with a hello, as examples/hello sends it.
var Pid = strconv.Itoa(os.Getpid())

// Choose returns the one of jobs that the command line names.
func Choose[T any](jobs map[string]T) T {
	if len(os.Args) < 2 {
		log.Fatal("usage: JOB [PEM-FILE]")
	}
	chosen, ok := jobs[os.Args[1]]
	if !ok {
		log.Fatalf("there is no job named %q", os.Args[1])
	}
	return chosen
}

// TLS returns the configuration that the command line asks for, or nil.
func TLS() *tls.Config {
	if len(os.Args) < 3 {
		return nil
	}
	certificate, err := tls.LoadX509KeyPair(os.Args[2], os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}}
}

// Listen listens on a free port of loopback, with TLS if that is asked for, and announces it.
func Listen(listen func(network, address string) (net.Listener, error)) net.Listener {
	listener, err := listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	if config := TLS(); config != nil {
		listener = tls.NewListener(listener, config)
	}
	Announce(listener.Addr())
	return listener
}

// Announce tells the harness where the server listens, and from then on answers each
// line of input with the number of goroutines.
func Announce(addr fmt.Stringer) {
	fmt.Println("listening on", addr)
	go func() {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			fmt.Println(runtime.NumGoroutine())
		}
	}()
}
