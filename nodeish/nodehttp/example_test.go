package nodehttp_test

import (
	"context"
	"fmt"
	"log"
	"time"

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

func fetch(rt *nodeish.Runtime, client *nodehttp.Client, url string) *nodeish.Promise[[]byte] {
	return nodeish.Timeout(rt, 5*time.Second, func() ([]byte, error) {
		res, err := client.Get(url).Await()
		if err != nil {
			return nil, err
		}
		defer res.Body().Destroy(nil)
		return stream.ReadAll(res.Body(), 1<<20).Await()
	})
}

func ExampleClient_Get() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		nodeish.Spawn(rt, func() error {
			server := nodehttp.NewServer(rt, nodehttp.ServerOptions{}, nodehttp.Async(
				func(req *nodehttp.Request, res *nodehttp.Response) error {
					if req.Target == "/echo" {
						_, err := stream.Pipe(res.Body(), req.Body()).Await()
						return err
					}
					return res.SendString("Hello from " + req.Target)
				}))
			if _, err := server.Listen("127.0.0.1:0").Await(); err != nil {
				return err
			}
			defer server.Close()

			client := nodehttp.NewClient(rt, nodehttp.ClientOptions{})
			defer client.Close()
			body, err := fetch(rt, client, "http://"+server.Addr().String()+"/here").Await()
			fmt.Println(string(body))
			return err
		})
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: Hello from /here
}
