package nodenet_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

func Example() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		nodeish.Spawn(rt, func() error {
			server := nodenet.NewServer(rt, nodenet.ServerOptions{MaxConnections: 10_000}, func(socket *nodenet.Socket) {
				stream.Pipe(socket, socket).OnSettled(func(_ nodeish.Void, err error) {
					if err != nil {
						log.Print(err)
					}
				})
			})
			defer server.Close()
			if _, err := server.Listen("127.0.0.1:0").Await(); err != nil {
				return err
			}

			options := nodenet.ConnectOptions{ConnectTimeout: 5 * time.Second}
			client, err := nodenet.Connect(rt, server.Addr().String(), options).Await()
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

func ExampleBindUDP() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		nodeish.Spawn(rt, func() error {
			server, err := nodenet.BindUDP(rt, "127.0.0.1:0").Await()
			if err != nil {
				return err
			}
			defer server.Close()
			server.OnMessage(func(m nodenet.Message) {
				server.Send(m.Data, m.From).OnSettled(func(_ nodeish.Void, err error) {
					if err != nil {
						log.Print(err)
					}
				})
			})

			client, err := nodenet.BindUDP(rt, "127.0.0.1:0").Await()
			if err != nil {
				return err
			}
			defer client.Close()
			if _, err := client.Send([]byte("hello"), server.Addr()).Await(); err != nil {
				return err
			}
			reply, err := client.Receive().Await()
			fmt.Println(string(reply.Data))
			return err
		})
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: hello
}
