//go:build linux

// Nethttp does the jobs hello, json and mux on net/http.
package main

import (
	"io"
	"log"
	"net"
	"net/http"

	"github.com/uvgo-dev/uvgo/bench/internal/job"
)

func main() {
	server := &http.Server{
		ErrorLog: log.New(io.Discard, "", 0), // the harness's first connection makes no handshake
		Handler: job.Choose(map[string]http.Handler{
			"hello": http.HandlerFunc(job.Hello),
			"json":  http.TimeoutHandler(http.HandlerFunc(order), job.Timeout, "too slow"),
			"mux":   job.Mux(),
		}),
	}
	log.Fatal(server.Serve(job.Listen(net.Listen)))
}

func order(w http.ResponseWriter, r *http.Request) {
	var receipt []byte
	document, err := io.ReadAll(http.MaxBytesReader(w, r.Body, job.LongestBody))
	if err == nil {
		receipt, err = job.Receipt(document)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(receipt) // the load notices if it is lost
}
