// Hello answers every HTTP request with "Hello, World!", and with the id of the
// process that served it in X-Pid. SIGINT and SIGTERM stop it gracefully. With
// workers, SIGHUP replaces them one by one.
//
//	hello [-addr HOST:PORT] [-workers N] [-send-timeout DURATION]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"strconv"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/cluster"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "`HOST:PORT` to listen on")
	workers := flag.Int("workers", 0, "serve from `N` worker processes, not from this one")
	sendTimeout := flag.Duration("send-timeout", 30*time.Second, "drop a client that has stopped reading for this `DURATION`")
	flag.Parse()
	log.SetFlags(0)
	log.SetPrefix("hello: ")

	options := cluster.Options{Workers: *workers, Primary: func(primary *cluster.Primary) {
		primary.OnListening(func(address string) { fmt.Println("listening on", address) })
	}}
	err := cluster.Run(context.Background(), options, func(rt *nodeish.Runtime) {
		body, pid := []byte("Hello, World!"), strconv.Itoa(os.Getpid())
		server := nodehttp.NewServer(rt, nodehttp.ServerOptions{SendTimeout: *sendTimeout}, func(_ *nodehttp.Request, res *nodehttp.Response) {
			// These fail only for a client that has gone.
			_ = res.SetHeader("Content-Type", "text/plain")
			_ = res.SetHeader("X-Pid", pid)
			_ = res.Send(body)
		})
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
