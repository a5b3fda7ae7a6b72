//go:build linux

// Gorilla does the jobs echo and broadcast on gorilla/websocket, with the savings that
// its documentation offers: small buffers, a pool for writing, and prepared messages.
package main

import (
	"bytes"
	"log"
	"net"
	"net/http"
	"sync"

	"github.com/gorilla/websocket"

	"github.com/uvgo-dev/uvgo/bench/internal/job"
)

func main() {
	serve := job.Choose(map[string]func(*websocket.Conn){"echo": echo, "broadcast": broadcast})
	upgrader := websocket.Upgrader{ReadBufferSize: 256, WriteBufferSize: 256, WriteBufferPool: &sync.Pool{}}
	log.Fatal(http.Serve(job.Listen(net.Listen), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if conn, err := upgrader.Upgrade(w, r, nil); err == nil {
			go serve(conn) // returning lets go of what net/http holds for the request
		}
	})))
}

// eachMessage calls f with the messages of conn until either fails, and closes it.
func eachMessage(conn *websocket.Conn, f func(kind int, data []byte) error) {
	defer conn.Close()
	var message bytes.Buffer
	for {
		kind, reader, err := conn.NextReader()
		if err != nil {
			return
		}
		message.Reset()
		if _, err := message.ReadFrom(reader); err != nil || f(kind, message.Bytes()) != nil {
			return
		}
	}
}

func echo(conn *websocket.Conn) { eachMessage(conn, conn.WriteMessage) }

var room job.Room[*websocket.Conn]

// broadcast writes from the sender's goroutine. That is the cheapest way, though a
// client that stopped reading would hold the others up.
func broadcast(conn *websocket.Conn) {
	room.Join(conn)
	defer room.Leave(conn)
	eachMessage(conn, func(kind int, data []byte) error {
		message, err := websocket.NewPreparedMessage(kind, data)
		if err == nil {
			room.Each(func(member *websocket.Conn) { _ = member.WritePreparedMessage(message) }) // the load notices a loss
		}
		return err
	})
}
