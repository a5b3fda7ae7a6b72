package nodehttp_test

import (
	"context"
	"fmt"
	"log"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

func Example() {
	greet := nodehttp.Async(func(req *nodehttp.Request, res *nodehttp.Response) error {
		name, err := stream.ReadAll(req.Body(), 100).Await()
		if err != nil {
			return err
		}
		return res.SendString("Hello, " + string(name))
	})
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		nodeish.Spawn(rt, func() error {
			server := nodehttp.NewServer(rt, nodehttp.ServerOptions{}, greet)
			defer server.Close()
			if _, err := server.Listen("127.0.0.1:0").Await(); err != nil {
				return err
			}
			client := nodehttp.NewClient(rt, nodehttp.ClientOptions{})
			defer client.Close()
			res, err := client.Do("http://"+server.Addr().String(), nodehttp.RequestOptions{Method: "POST"}, []byte("Go")).Await()
			if err != nil {
				return err
			}
			body, err := stream.ReadAll(res.Body(), 100).Await()
			fmt.Println(res.Status, string(body))
			return err
		})
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 200 Hello, Go
}
