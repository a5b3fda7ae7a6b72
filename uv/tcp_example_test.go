package uv_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net/netip"

	"github.com/uvgo-dev/uvgo/uv"
)

// A server greets one connection, and a client on the same loop reads to the end.
func ExampleTCP() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	loop, err := uv.NewLoop()
	check(err)
	defer loop.Close()

	server, err := uv.NewTCP(loop)
	check(err)
	check(server.Bind(netip.MustParseAddrPort("127.0.0.1:0")))
	check(server.Listen(0, func(conn *uv.TCP, err error) {
		check(err)
		server.Close(nil)
		check(conn.Write([]byte("hello"), func(err error) {
			check(err)
			conn.Close(nil)
		}))
	}))
	addr, err := server.LocalAddr()
	check(err)

	client, err := uv.NewTCP(loop)
	check(err)
	check(client.Connect(addr, check))
	var greeting []byte
	check(client.ReadStart(func(p []byte, err error) {
		if errors.Is(err, io.EOF) {
			client.Close(nil)
			return
		}
		check(err)
		greeting = append(greeting, p...) // p is overwritten by the next read
	}))

	check(loop.Run())
	fmt.Println(string(greeting))
	// Output: hello
}
