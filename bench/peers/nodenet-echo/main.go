// Nodenet-echo is peers/node/echo.js in Go, on package nodenet.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

func main() {
	log.Fatal(nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		var options nodenet.ServerOptions
		options.NoDelay = true
		server := nodenet.NewServer(rt, options, func(socket *nodenet.Socket) {
			socket.OnData(func(p []byte) { socket.Write(p) })
			socket.OnError(func(error) {}) // the load ends with a reset
		})
		nodeish.Spawn(rt, func() error {
			_, err := server.Listen("127.0.0.1:0").Await()
			fmt.Println("listening on", server.Addr())
			return err
		})
	}))
}
