// Echo sends every byte it receives back to the sender, on package uv alone. If a peer
// stops reading, the server stops reading from it, so that it cannot grow the server's
// memory, and after a while disconnects it.
//
//	echo [-addr HOST:PORT] [-stall DURATION]
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"time"

	"github.com/uvgo-dev/uvgo/uv"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:7000", "`HOST:PORT` to listen on")
	stall := flag.Duration("stall", 30*time.Second, "how long to wait for a peer that has stopped reading")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*addr, *stall); err != nil {
		log.Fatal("echo: ", err)
	}
}

func run(hostPort string, stall time.Duration) (err error) {
	if stall <= 0 {
		return errors.New("-stall must be positive")
	}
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
			log.Print(err) // such as EMFILE, after which the listener goes on by itself
			return
		}
		s := session{conn, stall}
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

type session struct {
	conn  *uv.TCP
	stall time.Duration
}

// resume starts or restarts reading. If err, from the step before, is not nil, it closes
// the connection instead.
func (s session) resume(err error) {
	if err != nil || s.conn.ReadStart(s.echo) != nil {
		s.conn.Close(nil)
	}
}

// echo sends p back.
func (s session) echo(p []byte, err error) {
	sent := 0
	if err == nil {
		sent, err = s.conn.TryWrite(p)
	}
	if err == nil && sent < len(p) {
		err = s.waitFor(p[sent:])
	}
	if err != nil {
		// Reading pauses while anything is queued, so nothing is left to send.
		s.conn.Close(nil)
	}
}

// waitFor stops reading until a peer that is not keeping up has taken rest, or has
// run out of time.
func (s session) waitFor(rest []byte) error {
	s.conn.ReadStop()
	limit, err := uv.NewTimer(s.conn.Loop())
	if err != nil {
		return err
	}
	err = limit.Start(s.stall, 0, func() {
		// A reset frees what the system holds for the peer, and tells it of the loss.
		if s.conn.CloseReset(nil) != nil {
			s.conn.Close(nil)
		}
	})
	if err == nil {
		err = s.conn.Write(rest, func(err error) {
			limit.Close(nil)
			s.resume(err)
		})
	}
	if err != nil {
		limit.Close(nil)
	}
	return err
}
