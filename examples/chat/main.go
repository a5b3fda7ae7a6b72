// Chat is a line-based TCP chat, written with Await. Each visitor is one async
// function that reads with bufio; all of them run on one thread, so the room
// needs no lock. Join with "nc HOST PORT".
//
//	chat [-addr HOST:PORT]
//
// A visitor is dropped for a line of 4 KiB or more, and for falling more than
// 1 MiB behind in reading.
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"strings"
	"unicode"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

const (
	longestLine = 4 << 10
	mostUnsent  = 1 << 20 // a visitor who falls further behind is dropped
)

func main() {
	addr := flag.String("addr", "127.0.0.1:7000", "`HOST:PORT` to listen on")
	flag.Parse()
	log.SetFlags(0)
	if err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) { serve(rt, *addr) }); err != nil {
		log.Fatal("chat: ", err)
	}
}

func serve(rt *nodeish.Runtime, addr string) {
	visitors := room{}
	options := nodenet.ServerOptions{SocketOptions: nodenet.SocketOptions{NoDelay: true}}
	server := nodenet.NewServer(rt, options, func(socket *nodenet.Socket) {
		nodeish.Spawn(rt, func() error {
			defer socket.DestroySoon()
			if err := visitors.host(socket); errors.Is(err, bufio.ErrTooLong) {
				socket.WriteString("* that line is too long\n")
			} else if err != nil {
				log.Print(err)
			}
			return nil
		})
	})
	server.Listen(addr).OnSettled(func(_ nodeish.Void, err error) {
		if err != nil {
			log.Fatal("chat: ", err)
		}
		fmt.Println("listening on", server.Addr())
	})
}

// A room holds its visitors by name.
type room map[string]*nodenet.Socket

// host talks to one visitor until they leave. Each Scan awaits the next line.
func (r room) host(socket *nodenet.Socket) error {
	lines := bufio.NewScanner(stream.AwaitReader(socket))
	lines.Buffer(nil, longestLine)

	var name string
	for prompt := "* what is your name?\n"; name == "" || r[name] != nil; prompt = "* pick another name\n" {
		if send(socket, prompt); !lines.Scan() {
			return lines.Err()
		}
		name = clean(lines.Text())
	}
	r[name] = socket
	r.say("* " + name + " has joined\n")
	for lines.Scan() {
		r.say("<" + name + "> " + clean(lines.Text()) + "\n")
	}
	delete(r, name)
	r.say("* " + name + " has left\n")
	return lines.Err()
}

// say waits for nobody, so that one slow visitor cannot hold the others up.
func (r room) say(line string) {
	for _, socket := range r {
		send(socket, line)
	}
}

func send(socket *nodenet.Socket, line string) {
	if socket.WriteString(line); socket.WritableLength() > mostUnsent {
		socket.Destroy(errors.New("a visitor has stopped reading"))
	}
}

// clean drops what could steer another visitor's terminal.
func clean(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' || r == '\uFEFF' {
			return -1
		}
		return r
	}, text))
}
