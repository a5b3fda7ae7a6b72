// Proxy-async does for an ordinary request what examples/proxy does, with an async
// function in place of callbacks. It forwards no upgrades.
//
//	proxy-async -addr HOST:PORT -backend HOST:PORT [-backend HOST:PORT]...
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/cluster"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
)

func main() {
	var p proxy
	addr := flag.String("addr", "127.0.0.1:8080", "`HOST:PORT` to listen on")
	flag.Func("backend", "`HOST:PORT` to forward to; may be repeated", func(addr string) error {
		p.backends = append(p.backends, &backend{url: "http://" + addr})
		return nil
	})
	flag.Parse()
	announce := func(primary *cluster.Primary) {
		primary.OnListening(func(address string) { fmt.Println("listening on", address) })
	}
	err := cluster.Run(context.Background(), cluster.Options{Primary: announce}, func(rt *nodeish.Runtime) {
		var options nodehttp.ClientOptions
		options.Net.ConnectTimeout, options.Net.Timeout = 5*time.Second, time.Minute
		p.rt, p.client = rt, nodehttp.NewClient(rt, options)
		server := nodehttp.NewServer(rt, nodehttp.ServerOptions{SendTimeout: 30 * time.Second}, nodehttp.Async(p.serve))
		server.Listen(*addr) // a failure is an unhandled rejection, which ends the run
	})
	if err != nil {
		log.Fatal(err)
	}
}
