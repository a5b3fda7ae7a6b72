//go:build linux

// Nodenet-lines splits what it receives into lines and sends each back. The jobs
// callbacks and await are two ways to write that.
package main

import (
	"bufio"
	"bytes"

	"github.com/uvgo-dev/uvgo/bench/internal/job"
	"github.com/uvgo-dev/uvgo/bench/internal/loopjob"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

func main() {
	serve := job.Choose(map[string]func(*nodenet.Socket){"callbacks": withCallbacks, "await": withAwait})
	loopjob.Serve(func(rt *nodeish.Runtime) *nodenet.Server {
		return nodenet.NewServer(rt, nodenet.ServerOptions{SocketOptions: nodenet.SocketOptions{NoDelay: true}}, serve)
	})
}

func answer(socket *nodenet.Socket, line []byte) {
	socket.Write(line)
	socket.WriteString("\n")
}

func withCallbacks(socket *nodenet.Socket) {
	var partial []byte
	socket.OnError(func(error) {}) // the load ends with a reset
	socket.OnData(func(p []byte) {
		if len(partial) > 0 {
			p = append(partial, p...)
		}
		for end := bytes.IndexByte(p, '\n'); end >= 0; end = bytes.IndexByte(p, '\n') {
			answer(socket, p[:end])
			p = p[end+1:]
		}
		if partial = p; len(partial) > bufio.MaxScanTokenSize {
			socket.Destroy(bufio.ErrTooLong)
		}
	})
}

func withAwait(socket *nodenet.Socket) {
	nodeish.Spawn(socket.Runtime(), func() error {
		defer socket.DestroySoon()
		for lines := bufio.NewScanner(stream.AwaitReader(socket)); lines.Scan(); {
			answer(socket, lines.Bytes())
		}
		return nil // the load ends with a reset
	})
}
