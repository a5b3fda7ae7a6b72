// This program answers every HTTP request with a greeting.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
)

func greet(req *nodehttp.Request, res *nodehttp.Response) {
	_ = res.SendString("Hello from " + req.Target + "\n") // This fails only if the client has gone.
}

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "`HOST:PORT` to listen on")
	flag.Parse()
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		server := nodehttp.NewServer(rt, nodehttp.ServerOptions{}, greet)
		server.Listen(*addr).OnSettled(func(_ nodeish.Void, err error) {
			if err != nil {
				log.Fatal(err)
			}
			fmt.Println("listening on", server.Addr())
		})
	})
	if err != nil {
		log.Fatal(err)
	}
}
