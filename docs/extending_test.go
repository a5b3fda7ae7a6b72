package docs_test

import (
	"bytes"
	"context"
	"fmt"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// A lineCounter answers each line with its length.
type lineCounter struct {
	socket *nodenet.Socket
	length int // of the line so far
}

func (c *lineCounter) Data(p []byte) { // p is borrowed, and may end anywhere
	for piece := range bytes.Lines(p) {
		if c.length += len(piece); piece[len(piece)-1] == '\n' {
			c.socket.Write(fmt.Appendln(c.socket.AvailableBuffer(), c.length))
			c.length = 0
		}
	}
	if c.socket.NeedsDrain() {
		c.socket.Pause() // until the peer has read its answers
	}
}

func (c *lineCounter) Drain()      { c.socket.Resume() }
func (c *lineCounter) End()        {}
func (c *lineCounter) Timeout()    { c.socket.Destroy(nil) }
func (c *lineCounter) Close(error) {}

func countLines(socket *nodenet.Socket) { socket.SetProtocol(&lineCounter{socket: socket}) }

func Example_protocol() {
	runMain(func(rt *nodeish.Runtime) {
		nodeish.Spawn(rt, func() error {
			server := nodenet.NewServer(rt, nodenet.ServerOptions{}, countLines)
			defer server.Close()
			server.Listen("127.0.0.1:0")
			client, err := nodenet.Connect(rt, server.Addr().String(), nodenet.ConnectOptions{}).Await()
			if err != nil {
				return err
			}
			client.WriteString("one\nthree\n")
			client.End()
			_, err = stream.Pipe(printer(rt), client).Await()
			return err
		})
	})
	// Output:
	// 4
	// 6
}

// An engine has a queue of jobs, as an interpreter has for its promises.
type engine struct {
	rt   *nodeish.Runtime
	jobs []engineJob
}

type engineJob struct {
	scope nodeish.Scope
	run   func()
}

func (e *engine) enqueue(run func()) { e.jobs = append(e.jobs, engineJob{e.rt.Scope(), run}) }

func (e *engine) RunJobs() {
	for len(e.jobs) > 0 {
		job := e.jobs[0]
		e.jobs = e.jobs[1:] // first, so that a panic does not repeat it
		job.scope.Run(job.run)
	}
}

func (e *engine) ReportRejections() bool { return false }
func (e *engine) Close()                 {}

func Example_engine() {
	type user struct{}
	runMain(func(rt *nodeish.Runtime) {
		e := &engine{rt: rt}
		rt.SetEngine(e)
		rt.SetImmediate(func() { fmt.Println("immediate") })
		rt.RunWith(context.WithValue(rt.Context(), user{}, "job of the caller"), func() {
			e.enqueue(func() { fmt.Println(rt.Context().Value(user{})) })
		})
		rt.NextTick(func() { fmt.Println("tick") })
	})
	// Output:
	// tick
	// job of the caller
	// immediate
}
