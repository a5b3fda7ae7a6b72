//go:build linux

// Fasthttp does the jobs hello and json on fasthttp.
package main

import (
	"io"
	"log"
	"net"

	"github.com/valyala/fasthttp"

	"github.com/uvgo-dev/uvgo/bench/internal/job"
)

func main() {
	server := &fasthttp.Server{
		NoDefaultServerHeader: true,
		MaxRequestBodySize:    job.LongestBody,
		Logger:                log.New(io.Discard, "", 0), // the load ends with a reset
		Handler: job.Choose(map[string]fasthttp.RequestHandler{
			"hello": hello,
			"json":  fasthttp.TimeoutHandler(order, job.Timeout, "too slow"),
		}),
	}
	log.Fatal(server.Serve(job.Listen(net.Listen)))
}

func hello(ctx *fasthttp.RequestCtx) {
	ctx.SetContentType("text/plain")
	ctx.Response.Header.Set("X-Pid", job.Pid)
	ctx.SetBodyString(job.Greeting)
}

func order(ctx *fasthttp.RequestCtx) {
	receipt, err := job.Receipt(ctx.PostBody())
	if err != nil {
		ctx.Error(err.Error(), fasthttp.StatusBadRequest)
		return
	}
	ctx.SetContentType("application/json")
	ctx.SetBody(receipt)
}
