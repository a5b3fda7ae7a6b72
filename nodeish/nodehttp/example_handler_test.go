package nodehttp_test

import (
	"context"
	"fmt"
	"log"
	"net/http"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// show runs a server, and prints its answer to a GET of each target.
func show(newServer func(*nodeish.Runtime) *nodehttp.Server, header nodehttp.Header, targets ...string) {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		nodeish.Spawn(rt, func() error {
			server := newServer(rt)
			defer server.Close()
			if _, err := server.Listen("127.0.0.1:0").Await(); err != nil {
				return err
			}
			client := nodehttp.NewClient(rt, nodehttp.ClientOptions{})
			defer client.Close()
			for _, target := range targets {
				res, err := client.Do("http://"+server.Addr().String()+target, nodehttp.RequestOptions{Header: header}, nil).Await()
				if err != nil {
					return err
				}
				body, err := stream.ReadAll(res.Body(), 100).Await()
				if err != nil {
					return err
				}
				fmt.Println(string(body))
			}
			return nil
		})
	})
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleNewHTTPServer() {
	show(func(rt *nodeish.Runtime) *nodehttp.Server {
		mux := http.NewServeMux()
		mux.HandleFunc("GET /hello/{name}", func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, "Hello, ", r.PathValue("name"))
		})
		server := nodehttp.NewHTTPServer(rt, nodehttp.ServerOptions{}, mux)
		return server
	}, nil, "/hello/Go")
	// Output: Hello, Go
}

func ExampleFromHTTP() {
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "from a goroutine") })
	show(func(rt *nodeish.Runtime) *nodehttp.Server {
		rest := nodehttp.FromHTTP(mux)
		server := nodehttp.NewServer(rt, nodehttp.ServerOptions{}, func(req *nodehttp.Request, res *nodehttp.Response) {
			if req.Target == "/health" {
				_ = res.SendString("from the loop") // it fails only if the client has left
			} else {
				rest(req, res)
			}
		})
		return server
	}, nil, "/health", "/other")
	// Output:
	// from the loop
	// from a goroutine
}

func ExampleRequest_Context() {
	lookUp := func(ctx context.Context) (string, error) { return "found", ctx.Err() } // as a database would
	show(func(rt *nodeish.Runtime) *nodehttp.Server {
		return nodehttp.NewServer(rt, nodehttp.ServerOptions{}, nodehttp.Async(func(req *nodehttp.Request, res *nodehttp.Response) (err error) {
			var text string
			rt.RunWith(req.Context(), func() { text, err = nodeish.Go(rt, lookUp).Await() })
			if err != nil {
				return err
			}
			return res.SendString(text)
		}))
	}, nil, "/")
	// Output: found
}

func ExampleRequest_Decline() {
	show(func(rt *nodeish.Runtime) *nodehttp.Server {
		server := nodehttp.NewServer(rt, nodehttp.ServerOptions{}, func(_ *nodehttp.Request, res *nodehttp.Response) {
			_ = res.SendString("still HTTP/1.1") // it fails only if the client has left
		})
		server.OnUpgrade(func(req *nodehttp.Request, _ *nodenet.Socket) {
			_ = req.Decline(nil) // it fails only for an ordinary request
		})
		return server
	}, nodehttp.Header{{Name: "Connection", Value: "Upgrade"}, {Name: "Upgrade", Value: "h2c"}}, "/")
	// Output: still HTTP/1.1
}
