// Kv is a key-value server that speaks Redis's protocol, written as a
// [stream.Protocol]. Try it with redis-cli or redis-benchmark.
//
//	kv [-addr HOST:PORT]
//
// It knows PING, ECHO, GET, SET (with EX, PX, NX and XX), DEL, INCR, DBSIZE,
// PUBLISH, SUBSCRIBE, UNSUBSCRIBE and QUIT, and saves nothing.
//
// A command may take 64 MiB and have 1,048,576 words, and an inline one may take
// 64 KiB. One that is larger or malformed gets an error, and the connection ends.
// A subscriber that is more than 32 MiB behind is dropped. Any other client that
// does not read its replies is not read from until it does.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:6379", "`HOST:PORT` to listen on")
	flag.Parse()
	log.SetFlags(0)
	log.SetPrefix("kv: ")
	if err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) { serve(rt, *addr) }); err != nil {
		log.Fatal(err)
	}
}

func serve(rt *nodeish.Runtime, addr string) {
	options := nodenet.ServerOptions{SocketOptions: nodenet.SocketOptions{NoDelay: true}}
	server := nodenet.NewServer(rt, options, newDatabase(rt).accept)
	server.Listen(addr).OnSettled(func(_ nodeish.Void, err error) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("listening on", server.Addr())
	})
}

// A database is what all clients share. They run on one thread, so it needs no lock.
type database struct {
	keys     store
	channels map[string]map[*client]struct{} // the subscribers of each
	scratch  scratch
}

func newDatabase(rt *nodeish.Runtime) *database {
	return &database{keys: store{rt, map[string]*entry{}}, channels: map[string]map[*client]struct{}{}}
}

func (db *database) accept(socket *nodenet.Socket) {
	socket.SetProtocol(&client{db: db, socket: socket})
}
