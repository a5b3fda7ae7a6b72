// Fasthttp-hello is examples/hello on fasthttp.
package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"strconv"

	"github.com/valyala/fasthttp"
)

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("listening on", listener.Addr())
	pid := strconv.Itoa(os.Getpid())
	server := &fasthttp.Server{
		NoDefaultServerHeader: true,
		Logger:                log.New(io.Discard, "", 0), // the load ends with a reset
		Handler: func(ctx *fasthttp.RequestCtx) {
			ctx.SetContentType("text/plain")
			ctx.Response.Header.Set("X-Pid", pid)
			ctx.SetBodyString("Hello, World!")
		},
	}
	log.Fatal(server.Serve(listener))
}
