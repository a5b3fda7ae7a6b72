// Wsecho sends each WebSocket message back, on any path. It stops reading from a
// client that does not read its answers. SIGINT and SIGTERM close each connection with
// 1001 and stop it.
//
//	wsecho [-addr HOST:PORT] [-compress] [-workers N]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net/http"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/cluster"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/websocket"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "`HOST:PORT` to listen on")
	compress := flag.Bool("compress", false, "accept permessage-deflate")
	workers := flag.Int("workers", 0, "serve from `N` worker processes, not from this one")
	flag.Parse()
	log.SetFlags(0)
	log.SetPrefix("wsecho: ")

	options := cluster.Options{Workers: *workers, Primary: func(primary *cluster.Primary) {
		primary.OnListening(func(address string) { fmt.Println("listening on", address) })
	}}
	err := cluster.Run(context.Background(), options, func(rt *nodeish.Runtime) {
		web := nodehttp.NewServer(rt, nodehttp.ServerOptions{}, explain)
		sockets := websocket.NewServer(rt, websocket.ServerOptions{Options: websocket.Options{Compress: *compress}})
		sockets.Mount(web, "/", echo)
		web.Listen(*addr).OnSettled(func(_ nodeish.Void, err error) {
			if err != nil {
				log.Fatal(err)
			}
		})
	})
	if err != nil {
		log.Fatal(err)
	}
}

func echo(conn *websocket.Conn, _ *nodehttp.Request) {
	conn.OnMessage(func(m websocket.Message) {
		if conn.Send(m) == nil && conn.NeedsDrain() {
			conn.Pause() // until the client has read its answers
			conn.Flush().OnSettled(func(nodeish.Void, error) { conn.Resume() })
		}
	})
}

func explain(_ *nodehttp.Request, res *nodehttp.Response) {
	// These fail only for a client that has gone.
	_ = res.WriteHead(http.StatusUpgradeRequired, nodehttp.Header{{Name: "Upgrade", Value: "websocket"}, {Name: "Content-Type", Value: "text/plain"}})
	_ = res.SendString("Connect with a WebSocket client.\n")
}
