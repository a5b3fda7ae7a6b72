package nodenet_test

import (
	"errors"
	"testing"
	"time"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/uv"
)

// scene is both ends of a connection whose events are logged.
type scene struct {
	rt             *nodeish.Runtime
	log            nodetrace.Log
	client, server *nodenet.Socket
	listener       *nodenet.Server
}

func (s *scene) watch(socket *nodenet.Socket, who string) *nodenet.Socket {
	socket.OnEnd(s.log.Event(who + ": end"))
	socket.OnDrain(s.log.Event(who + ": drain"))
	socket.OnFinish(s.log.Event(who + ": finish"))
	socket.OnTimeout(s.log.Event(who + ": timeout"))
	socket.OnClose(s.log.Event(who + ": close"))
	socket.OnError(func(err error) {
		code, _ := errors.AsType[uv.Errno](err)
		s.log(who+": error", code.Name())
	})
	return socket
}

func (s *scene) logData(socket *nodenet.Socket, who string) {
	socket.OnData(func(p []byte) { s.log(who+": data", string(p)) })
}

func staged(options nodenet.SocketOptions, play func(*scene)) nodetrace.Scenario {
	return func(rt *nodeish.Runtime, log nodetrace.Log) {
		s := &scene{rt: rt, log: log}
		arrived := func() {
			if s.client != nil && s.server != nil {
				play(s)
			}
		}
		s.listener = nodenet.NewServer(rt, nodenet.ServerOptions{SocketOptions: options}, func(socket *nodenet.Socket) {
			s.listener.Close()
			s.server = s.watch(socket, "server")
			arrived()
		})
		s.listener.Listen(anyPort)
		nodenet.Connect(rt, s.listener.Addr().String(), nodenet.ConnectOptions{}).OnSettled(func(socket *nodenet.Socket, err error) {
			s.client = s.watch(uvtest.Must(socket, err), "client")
			arrived()
		})
	}
}

func TestOrderIsNodes(t *testing.T) {
	var plain nodenet.SocketOptions
	nodetrace.Compare(t, map[string]nodetrace.Scenario{
		"the end is answered with an end": staged(plain, func(s *scene) {
			s.listener.OnClose(s.log.Event("server: listener closed"))
			s.logData(s.client, "client")
			s.client.WriteString("ping")
			s.client.End()
			s.logData(s.server, "server")
			s.server.OnEnd(func() { s.server.WriteString("pong") })
		}),
		"the end needs no consumer": staged(plain, func(s *scene) { s.client.End() }),
		"unread data holds the end back": staged(plain, func(s *scene) {
			s.client.WriteString("ping")
			s.client.End()
			s.client.OnFinish(func() {
				s.rt.SetTimeout(5*time.Millisecond, func() {
					s.log("server: listening")
					s.logData(s.server, "server")
				})
			})
		}),
		"half open": staged(nodenet.SocketOptions{AllowHalfOpen: true}, func(s *scene) {
			s.logData(s.client, "client")
			s.client.End()
			s.server.OnEnd(func() {
				s.rt.SetTimeout(0, func() {
					s.server.WriteString("late")
					s.server.End()
				})
			})
		}),
		"write after the peer's end": staged(plain, func(s *scene) {
			s.client.End()
			s.server.OnFinish(func() { s.log("server: wrote", s.server.WriteString("late")) })
		}),
		"a write before destroy is sent": staged(plain, func(s *scene) {
			s.logData(s.server, "server")
			s.client.WriteString("bye")
			s.client.Destroy(nil)
		}),
		"error is a tick and close follows immediates": staged(plain, func(s *scene) {
			s.client.Destroy(uv.EIO)
			s.rt.SetImmediate(s.log.Event("client: immediate"))
			s.rt.QueueMicrotask(s.log.Event("client: microtask"))
			s.rt.NextTick(s.log.Event("client: tick"))
		}),
		"reset": staged(plain, func(s *scene) { s.client.Reset() }),
		"a timeout leaves the socket open": staged(plain, func(s *scene) {
			s.logData(s.client, "client")
			s.server.SetTimeout(time.Millisecond)
			s.server.OnTimeout(func() {
				s.server.SetTimeout(0)
				s.server.WriteString("still here")
				s.server.End()
			})
		}),
		"a large write drains": staged(plain, func(s *scene) {
			s.server.Resume()
			s.log("client: wrote", s.client.Write(make([]byte, 16<<20)))
			s.client.OnDrain(s.client.End)
		}),
	})
}
