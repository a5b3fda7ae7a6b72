// Echo sends every byte it receives back to the sender, on package uv alone.
// A peer that does not read is not read from, so it cannot grow the server's
// memory.
//
//	echo [-addr HOST:PORT]
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"net"

	"github.com/uvgo-dev/uvgo/uv"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:7000", "`HOST:PORT` to listen on")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*addr); err != nil {
		log.Fatal("echo: ", err)
	}
}

func run(hostPort string) (err error) {
	addr, err := net.ResolveTCPAddr("tcp", hostPort)
	if err != nil {
		return err
	}
	if addr.IP == nil {
		addr.IP = net.IPv6unspecified
	}
	loop, err := uv.NewLoop()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, loop.Close()) }()

	listener, err := uv.NewTCP(loop)
	if err != nil {
		return err
	}
	if err := listener.Bind(addr.AddrPort()); err != nil {
		return err
	}
	err = listener.Listen(0, func(conn *uv.TCP, err error) {
		if err != nil {
			log.Print(err)
			return
		}
		s := session{conn}
		s.resume(conn.SetNoDelay(true))
	})
	if err != nil {
		return err
	}
	bound, err := listener.LocalAddr()
	if err != nil {
		return err
	}
	fmt.Println("listening on", bound)
	return loop.Run()
}

type session struct{ conn *uv.TCP }

// resume reads on, unless the step before it failed.
func (s session) resume(err error) {
	if err != nil || s.conn.ReadStart(s.echo) != nil {
		s.conn.Close(nil)
	}
}

// echo sends p back. If the peer is not keeping up, it stops reading until p has gone.
func (s session) echo(p []byte, err error) {
	sent := 0
	if err == nil {
		sent, err = s.conn.TryWrite(p)
	}
	if err == nil && sent < len(p) {
		s.conn.ReadStop()
		err = s.conn.Write(p[sent:], s.resume)
	}
	if err != nil {
		// Reading pauses while anything is queued, so nothing is left to send.
		s.conn.Close(nil)
	}
}
