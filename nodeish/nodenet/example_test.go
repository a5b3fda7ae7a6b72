package nodenet_test

import (
	"context"
	"fmt"
	"log"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

func Example() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		server := nodenet.NewServer(rt, nodenet.ServerOptions{}, func(socket *nodenet.Socket) {
			stream.Pipe(socket, socket)
		})
		nodeish.Spawn(rt, func() error {
			if _, err := server.Listen("127.0.0.1:0").Await(); err != nil {
				return err
			}
			defer server.Close()

			client, err := nodenet.Connect(rt, server.Addr().String(), nodenet.ConnectOptions{}).Await()
			if err != nil {
				return err
			}
			client.WriteString("hello")
			client.End()
			reply, err := stream.ReadAll(client, 1024).Await()
			fmt.Println(string(reply))
			return err
		})
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: hello
}
