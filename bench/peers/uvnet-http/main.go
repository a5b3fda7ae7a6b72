//go:build linux

// Uvnet-http is the job mux of peers/nethttp, on the sockets of package uvnet.
package main

import (
	"log"
	"net/http"

	"github.com/uvgo-dev/uvgo/bench/internal/job"
	"github.com/uvgo-dev/uvgo/uv/uvnet"
)

func main() {
	n, err := uvnet.New()
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.Serve(job.Listen(n.Listen), job.Mux()))
}
