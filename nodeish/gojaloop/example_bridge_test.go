package gojaloop_test

import (
	"context"
	"fmt"
	"log"
	"net/netip"
	"strings"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

// runAsync runs body as an async function beside a new engine.
func runAsync(body func(rt *nodeish.Runtime, js *gojaloop.Loop) error) {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		js := gojaloop.New(rt, gojaloop.Config{})
		nodeish.Spawn(rt, func() error { return body(rt, js) })
	})
	if err != nil {
		log.Fatal(err)
	}
}

func printAll(r stream.Readable) error {
	all, err := stream.ReadAll(r, 1<<10).Await()
	fmt.Println(string(all))
	return err
}

func printPage(rt *nodeish.Runtime, server netip.AddrPort, path string) error {
	client := nodehttp.NewClient(rt, nodehttp.ClientOptions{})
	defer client.Close()
	response, err := client.Get("http://" + server.String() + path).Await()
	if err != nil {
		return err
	}
	return printAll(response.Body())
}

// Bytes go from Go through a script's stream, and back to Go.
func ExampleToReadable() {
	runAsync(func(rt *nodeish.Runtime, js *gojaloop.Loop) error {
		shout := js.RunScript("shout.js", `(input) => input.map((chunk) => String(chunk).toUpperCase())`)
		input := gojaloop.ToReadable(js, stream.FromReader(rt, strings.NewReader("hello")))
		return printAll(gojaloop.FromReadable(js, js.Call(shout, input)))
	})
	// Output: HELLO
}

// Go writes to a script's Transform, and reads what comes out.
func ExampleFromDuplex() {
	runAsync(func(_ *nodeish.Runtime, js *gojaloop.Loop) error {
		toHex := gojaloop.FromDuplex(js, js.RunScript("hex.js", `new (require('stream').Transform)({
			transform(chunk, _, done) { done(null, chunk.toString('hex')) },
		})`))
		toHex.Write([]byte("Go"))
		toHex.End()
		return printAll(toHex)
	})
	// Output: 476f
}

// A server of Go's mounts a script's handler.
func ExampleFromHandler() {
	runAsync(func(rt *nodeish.Runtime, js *gojaloop.Loop) error {
		handler := gojaloop.FromHandler(js, js.RunScript("app.js", `(req, res) => res.end('you asked for ' + req.url)`))
		server := nodehttp.NewServer(rt, nodehttp.ServerOptions{}, handler)
		defer server.Close()
		if _, err := server.Listen("127.0.0.1:0").Await(); err != nil {
			return err
		}
		return printPage(rt, server.Addr(), "/tea")
	})
	// Output: you asked for /tea
}

// The host chooses the address, so the script needs no grant of the network.
func ExampleToListener() {
	runAsync(func(rt *nodeish.Runtime, js *gojaloop.Loop) error {
		listener, err := uv.NewTCP(rt.Loop())
		if err != nil {
			return err
		}
		if err := listener.Bind(netip.MustParseAddrPort("127.0.0.1:0")); err != nil {
			return err
		}
		address, err := listener.LocalAddr()
		if err != nil {
			return err
		}
		serve := js.RunScript("serve.js", `(handle) => require('http').createServer((req, res) => res.end('served')).listen(handle).unref()`)
		js.Call(serve, gojaloop.ToListener(js, listener))
		return printPage(rt, address, "/")
	})
	// Output: served
}

// Go accepts the connections, and a script talks on them.
func ExampleToSocket() {
	runAsync(func(rt *nodeish.Runtime, js *gojaloop.Loop) error {
		greet := js.RunScript("greet.js", `(socket) => socket.resume().end('hello, ' + socket.remoteAddress)`)
		server := nodenet.NewServer(rt, nodenet.ServerOptions{
			Handoff: func(conn uv.Stream) { js.Call(greet, gojaloop.ToSocket(js, conn)) },
		}, nil)
		defer server.Close()
		if _, err := server.Listen("127.0.0.1:0").Await(); err != nil {
			return err
		}
		client, err := nodenet.Connect(rt, server.Addr().String(), nodenet.ConnectOptions{}).Await()
		if err != nil {
			return err
		}
		return printAll(client)
	})
	// Output: hello, 127.0.0.1
}
