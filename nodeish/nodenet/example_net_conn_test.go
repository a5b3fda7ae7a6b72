package nodenet_test

import (
	"bufio"
	"context"
	"fmt"
	"log"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

func ExampleSocket_NetConn() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		nodeish.Spawn(rt, func() error {
			server := nodenet.NewServer(rt, nodenet.ServerOptions{}, func(socket *nodenet.Socket) {
				conn := socket.NetConn()
				go func() {
					defer conn.Close()
					for lines := bufio.NewScanner(conn); lines.Scan(); {
						fmt.Fprintln(conn, len(lines.Text()))
					}
				}()
			})
			defer server.Close()
			if _, err := server.Listen("127.0.0.1:0").Await(); err != nil {
				return err
			}
			client, err := nodenet.Connect(rt, server.Addr().String(), nodenet.ConnectOptions{}).Await()
			if err != nil {
				return err
			}
			client.WriteString("one\nthree\n")
			client.End()
			lengths, err := stream.ReadAll(client, 1024).Await()
			fmt.Print(string(lengths))
			return err
		})
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// 3
	// 5
}
