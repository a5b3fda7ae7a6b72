//go:build linux

// Package loopjob is the main function of the servers that stand on nodenet.
package loopjob

import (
	"context"
	"log"

	"github.com/uvgo-dev/uvgo/bench/internal/job"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

// Serve runs a server on a free port of loopback until the process is killed.
func Serve(newServer func(*nodeish.Runtime) *nodenet.Server) {
	log.Fatal(nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		server := newServer(rt)
		server.Listen("127.0.0.1:0").OnSettled(func(_ nodeish.Void, err error) {
			if err != nil {
				log.Fatal(err)
			}
			job.Announce(server.Addr())
		})
	}))
}
