package cluster_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"runtime"
	"slices"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/cluster"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

func Example() {
	err := cluster.Run(context.Background(), cluster.Options{Workers: runtime.NumCPU()}, func(rt *nodeish.Runtime) {
		nodehttp.NewServer(rt, nodehttp.ServerOptions{}, func(_ *nodehttp.Request, res *nodehttp.Response) {
			_ = res.SendString("Hello, World!")
		}).Listen("127.0.0.1:8080")
	})
	if err != nil {
		log.Fatal(err)
	}
}

// Three loops of one process take turns at one port.
func Example_inProcess() {
	options := cluster.Options{Workers: 3, InProcess: true, Primary: func(primary *cluster.Primary) {
		primary.OnListening(func(address string) {
			nodeish.Go(primary.Runtime(), func(context.Context) (nodeish.Void, error) {
				answers := []string{ask(address), ask(address), ask(address)}
				slices.Sort(answers)
				fmt.Println(answers)
				return nodeish.Void{}, nil
			}).Finally(primary.Stop)
		})
	}}
	err := cluster.Run(context.Background(), options, func(rt *nodeish.Runtime) {
		nodenet.NewServer(rt, nodenet.ServerOptions{}, func(socket *nodenet.Socket) {
			socket.WriteString(fmt.Sprint(cluster.WorkerID(rt)))
			socket.DestroySoon()
		}).Listen("127.0.0.1:0")
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [1 2 3]
}

func ask(address string) string {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()
	answer, err := io.ReadAll(conn)
	if err != nil {
		log.Fatal(err)
	}
	return string(answer)
}
