// Proxy is a load-balancing reverse proxy. It streams bodies both ways, drops
// hop-by-hop fields, takes its backends in turn and skips those that are dead.
// It forwards upgrades such as WebSocket, and the interim responses to other requests.
// SIGINT and SIGTERM stop it gracefully. With workers, SIGHUP replaces them one by one.
//
//	proxy [-addr HOST:PORT] [-workers N] [-send-timeout DURATION] -backend HOST:PORT [-backend HOST:PORT]...
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/cluster"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
)

func main() {
	var backends []*backend
	addr := flag.String("addr", "127.0.0.1:8080", "`HOST:PORT` to listen on")
	workers := flag.Int("workers", 0, "serve from `N` worker processes, not from this one")
	sendTimeout := flag.Duration("send-timeout", 30*time.Second, "drop a client that has stopped reading for this `DURATION`")
	flag.Func("backend", "`HOST:PORT` to forward to; may be repeated", func(addr string) error {
		backends = append(backends, &backend{url: "http://" + addr})
		_, _, err := net.SplitHostPort(addr)
		return err
	})
	flag.Parse()
	log.SetFlags(0)
	log.SetPrefix("proxy: ")
	if len(backends) == 0 {
		log.Fatal("give at least one -backend HOST:PORT")
	}
	cores := cluster.Options{Workers: *workers, Primary: func(primary *cluster.Primary) {
		primary.OnListening(func(address string) { fmt.Println("listening on", address) })
	}}
	err := cluster.Run(context.Background(), cores, func(rt *nodeish.Runtime) {
		var options nodehttp.ClientOptions
		options.Net.ConnectTimeout, options.Net.Timeout = connectTimeout, silenceTimeout
		p := &proxy{rt: rt, client: nodehttp.NewClient(rt, options), backends: backends}
		server := nodehttp.NewServer(rt, nodehttp.ServerOptions{SendTimeout: *sendTimeout}, p.serve)
		server.OnCheckContinue(p.serve) // the backend decides whether it wants the body
		server.OnUpgrade(p.upgrade)
		server.OnError(func(err error) { log.Print(err) })
		server.Listen(*addr).OnSettled(func(_ nodeish.Void, err error) {
			if err != nil {
				log.Fatal(err)
			}
		})
	})
	if err != nil {
		log.Fatal(err)
	}
}
