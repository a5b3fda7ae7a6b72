//go:build linux

// Nbio does the jobs echo and broadcast on one poller of nbio. Its handlers run on the
// poller and its buffers are reused, which are its cheapest settings. It has no
// prepared messages.
package main

import (
	"log"
	"net"
	"net/http"

	"github.com/lesismal/nbio/logging"
	"github.com/lesismal/nbio/nbhttp"
	"github.com/lesismal/nbio/nbhttp/websocket"

	"github.com/uvgo-dev/uvgo/bench/internal/job"
)

func main() {
	logging.SetLevel(logging.LevelNone)
	upgrader := websocket.NewUpgrader()
	upgrader.KeepaliveTime = 0 // or each message would reset a timer
	job.Choose(map[string]func(*websocket.Upgrader){"echo": echo, "broadcast": broadcast})(upgrader)
	engine := nbhttp.NewEngine(nbhttp.Config{
		Network: "tcp", Addrs: []string{"127.0.0.1:0"},
		Listen:  func(string, string) (net.Listener, error) { return job.Listen(net.Listen), nil },
		MaxLoad: 1 << 20, NPoller: 1, ReleaseWebsocketPayload: true,
		ServerExecutor: func(f func()) { f() },
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = upgrader.Upgrade(w, r, nil) // it answers a bad request itself
		}),
	})
	upgrader.Engine = engine
	if err := engine.Start(); err != nil {
		log.Fatal(err)
	}
	select {}
}

func echo(upgrader *websocket.Upgrader) {
	upgrader.OnMessage(func(conn *websocket.Conn, kind websocket.MessageType, data []byte) {
		_ = conn.WriteMessage(kind, data) // the load notices a loss
	})
}

func broadcast(upgrader *websocket.Upgrader) {
	var room job.Room[*websocket.Conn]
	upgrader.OnOpen(room.Join)
	upgrader.OnClose(func(conn *websocket.Conn, _ error) { room.Leave(conn) })
	upgrader.OnMessage(func(_ *websocket.Conn, kind websocket.MessageType, data []byte) {
		room.Each(func(member *websocket.Conn) { _ = member.WriteMessage(kind, data) })
	})
}
