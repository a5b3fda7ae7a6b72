//go:build linux

// Nodenet-echo is peers/node/echo.js in Go, on package nodenet.
package main

import (
	"github.com/uvgo-dev/uvgo/bench/internal/loopjob"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

func main() {
	loopjob.Serve(func(rt *nodeish.Runtime) *nodenet.Server {
		var options nodenet.ServerOptions
		options.NoDelay = true
		return nodenet.NewServer(rt, options, func(socket *nodenet.Socket) {
			socket.OnData(func(p []byte) { socket.Write(p) })
			socket.OnError(func(error) {}) // the load ends with a reset
		})
	})
}
