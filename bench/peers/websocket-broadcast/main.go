//go:build linux

// Websocket-broadcast sends each message to every client, on package websocket.
package main

import (
	"net/http"

	"github.com/uvgo-dev/uvgo/bench/internal/loopjob"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/websocket"
)

func main() {
	loopjob.Serve(func(rt *nodeish.Runtime) *nodenet.Server {
		web := nodehttp.NewServer(rt, nodehttp.ServerOptions{}, func(_ *nodehttp.Request, res *nodehttp.Response) {
			_ = res.SetStatus(http.StatusUpgradeRequired) // these fail only for a client that has gone
			_ = res.Send(nil)
		})
		sockets := websocket.NewServer(rt, websocket.ServerOptions{})
		sockets.Mount(web, "/", func(conn *websocket.Conn, _ *nodehttp.Request) {
			conn.OnMessage(func(m websocket.Message) { _ = websocket.Broadcast(sockets.Conns(), m) }) // the load notices a loss
		})
		return web.Server
	})
}
