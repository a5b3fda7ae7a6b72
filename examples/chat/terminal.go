package main

import (
	"bufio"
	"errors"
	"log"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

func newLineServer(rt *nodeish.Runtime, visitors room) *nodenet.Server {
	options := nodenet.ServerOptions{SocketOptions: nodenet.SocketOptions{NoDelay: true}}
	return nodenet.NewServer(rt, options, func(socket *nodenet.Socket) {
		nodeish.Spawn(rt, func() error {
			defer socket.DestroySoon()
			t := terminal{socket, bufio.NewScanner(stream.AwaitReader(socket))}
			t.lines.Buffer(nil, longestLine)
			visitors.host(t)
			if err := t.lines.Err(); errors.Is(err, bufio.ErrTooLong) {
				t.send("* that line is too long")
			} else if err != nil {
				log.Print(err)
			}
			return nil
		})
	})
}

// A terminal sends and gets lines over plain TCP.
type terminal struct {
	socket *nodenet.Socket
	lines  *bufio.Scanner // each Scan awaits
}

func (t terminal) next() (string, bool) {
	ok := t.lines.Scan()
	return t.lines.Text(), ok
}

func (t terminal) send(line string) {
	if t.socket.WriteString(line + "\n"); t.socket.WritableLength() > mostUnsent {
		t.socket.Destroy(errors.New("a visitor has stopped reading"))
	}
}
