//go:build linux

// Nodehttp does the jobs hello, async, json and mux on package nodehttp.
package main

import (
	"errors"
	"net/http"

	"github.com/uvgo-dev/uvgo/bench/internal/job"
	"github.com/uvgo-dev/uvgo/bench/internal/loopjob"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

func main() {
	loopjob.Serve(func(rt *nodeish.Runtime) *nodenet.Server {
		options := nodehttp.ServerOptions{Net: nodenet.ServerOptions{TLS: job.TLS()}}
		return nodehttp.NewServer(rt, options, job.Choose(map[string]nodehttp.Handler{
			"hello": func(req *nodehttp.Request, res *nodehttp.Response) { _ = hello(req, res) },
			"async": nodehttp.Async(hello),
			"json":  orders(rt),
			"mux":   nodehttp.FromHTTP(job.Mux()),
		})).Server
	})
}

var greeting = []byte(job.Greeting)

func hello(_ *nodehttp.Request, res *nodehttp.Response) error {
	// These fail only for a client that has gone.
	_ = res.SetHeader("Content-Type", "text/plain")
	_ = res.SetHeader("X-Pid", job.Pid)
	return res.Send(greeting)
}

func orders(rt *nodeish.Runtime) nodehttp.Handler {
	return nodehttp.Async(func(req *nodehttp.Request, res *nodehttp.Response) error {
		receipt, err := nodeish.Timeout(rt, job.Timeout, func() ([]byte, error) {
			document, err := stream.ReadAll(req.Body(), job.LongestBody).Await()
			if err != nil {
				return nil, err
			}
			return job.Receipt(document)
		}).Await()
		if err != nil {
			return errors.Join(res.SetStatus(http.StatusBadRequest), res.SendString(err.Error()))
		}
		_ = res.SetHeader("Content-Type", "application/json") // Send reports a client that has gone
		return res.Send(receipt)
	})
}
