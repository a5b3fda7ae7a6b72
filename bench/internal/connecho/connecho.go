// Package connecho is an echo server with a goroutine for each connection.
package connecho

import (
	"fmt"
	"net"
)

// Serve listens on loopback with listen, and echoes until that fails.
func Serve(listen func(network, address string) (net.Listener, error)) error {
	listener, err := listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Println("listening on", listener.Addr())
	for {
		conn, err := listener.Accept()
		if err != nil {
			return err
		}
		go echo(conn)
	}
}

// echo avoids io.Copy, which would splice through a pipe: slower for small messages.
func echo(conn net.Conn) {
	defer func() { _ = conn.Close() }()
	buf := make([]byte, 4096)
	for {
		n, err := conn.Read(buf)
		if err != nil {
			return
		}
		if _, err := conn.Write(buf[:n]); err != nil {
			return
		}
	}
}
