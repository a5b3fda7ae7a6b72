package nodenet_test

import (
	"bytes"
	"cmp"
	"fmt"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// A recorder is a protocol that notes its events, and then calls react.
type recorder struct {
	events []string
	react  func(event string, p []byte)
	err    error
}

func (r *recorder) note(event string, p []byte) {
	if r.events = append(r.events, event+string(p)); r.react != nil {
		r.react(event, p)
	}
}

func (r *recorder) Data(p []byte) { r.note("data:", p) }
func (r *recorder) End()          { r.note("end", nil) }
func (r *recorder) Drain()        { r.note("drain", nil) }
func (r *recorder) Timeout()      { r.note("timeout", nil) }

func (r *recorder) Close(err error) {
	r.err = err
	r.note("close", nil)
}

func awaitClose(s *nodenet.Socket) error { return nodetrace.Reason(stream.Finished(s)) }

func TestAProtocolHandsTheSocketOnMidway(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		client, server := plainPair(rt)
		second := &recorder{}
		first := &recorder{react: func(_ string, p []byte) {
			server.SetProtocol(second)
			server.Unshift(p[3:])
		}}
		server.SetProtocol(first)
		exchange(client, []byte("onetwo"))
		assert.NoError(t, awaitClose(server))
		assert.Equal(t, []string{"data:onetwo"}, first.events)
		assert.Equal(t, []string{"data:two", "end", "close"}, second.events)

		late := &recorder{}
		server.SetProtocol(late)
		uvtest.Must(rt.Sleep(0).Await())
		assert.Equal(t, []string{"close"}, late.events)
	})
}

func TestAPanicInAProtocolDestroysItsSocketAndIsUncaught(t *testing.T) {
	for _, failing := range []string{"data:", "drain", "timeout", "end", "close"} {
		nodetrace.Async(t, func(rt *nodeish.Runtime) {
			var uncaught []error
			rt.OnUncaught(func(err error) { uncaught = append(uncaught, err) })
			client, server := plainPair(rt)
			client.OnError(func(error) {})
			client.Resume()
			r := &recorder{react: func(event string, _ []byte) {
				switch event {
				case failing:
					panic("in " + event)
				case "data:":
					server.Write(noise(stream.DefaultHighWaterMark))
				case "drain":
					server.SetTimeout(1)
				case "timeout":
					client.End()
				}
			}}
			server.SetProtocol(r)
			client.WriteString("go")
			_, _ = awaitClose(client), awaitClose(server)
			assert.Equal(t, "close", r.events[len(r.events)-1])
			if assert.Len(t, uncaught, 1) {
				assert.ErrorContains(t, uncaught[0], "in "+failing)
				assert.Equal(t, failing != "close", r.err != nil)
			}
		})
	}
}

func TestKeptSlicesStayHarmlessMemory(t *testing.T) {
	var borrowed, lent []byte
	var socket *nodenet.Socket
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		client, server := plainPair(rt)
		socket = server
		server.SetProtocol(&recorder{react: func(event string, p []byte) {
			if event == "data:" {
				borrowed, lent = p, append(server.AvailableBuffer(), "never written"...)
				assert.Equal(t, len(p), cap(p), "an append would reach into the loop's buffer")
			}
		}})
		assert.Empty(t, exchange(client, []byte("kept")))
		for _, call := range []func(){func() { server.SetProtocol(nil) }, func() { server.AvailableBuffer() }, func() { server.StartTLS(nodenet.TLSOptions{}) }} {
			text := make(chan string)
			go func() {
				defer func() { text <- fmt.Sprint(recover()) }()
				call()
			}()
			assert.Contains(t, <-text, "Post")
		}
	})
	memory() // collects, after the loop has been freed
	assert.Equal(t, "kept", string(borrowed))
	assert.False(t, socket.Write(lent))
	assert.Nil(t, socket.AvailableBuffer())
	socket.SetProtocol(&recorder{})
}

func TestWritingByAppendKeepsEveryByte(t *testing.T) {
	for _, makePair := range []func(*nodeish.Runtime) (_, _ *nodenet.Socket){plainPair, securePair} {
		nodetrace.Async(t, func(rt *nodeish.Runtime) {
			client, server := makePair(rt)
			sent := noise(3 << 20)
			for left, n := sent, 0; len(left) > 0; n++ {
				size := min(len(left), []int{1, 3000, 40_000, 30_000, 70_000, 0, 17_000}[n%7])
				client.Write(append(client.AvailableBuffer(), left[:size]...))
				if left = left[size:]; n%11 == 0 {
					uvtest.Must(rt.Sleep(0).Await())
				}
			}
			client.End()
			client.Resume()
			assert.True(t, bytes.Equal(sent, rest(server)))
		})
	}
}

func TestAnAnswerIsReadAheadOfTheFailedWrite(t *testing.T) {
	uvtest.SkipOnWindows(t, "a reset discards what has not been read")
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		listener := uvtest.Must(net.Listen("tcp", anyPort))
		defer listener.Close()
		client := uvtest.Must(nodenet.Connect(rt, listener.Addr().String(), nodenet.ConnectOptions{}).Await())
		r := &recorder{}
		client.SetProtocol(r)
		peer := uvtest.Must(listener.Accept()).(*net.TCPConn) // the loop does not poll meanwhile
		uvtest.Must(peer.Write([]byte("no")))
		assert.NoError(t, cmp.Or(peer.SetLinger(0), peer.Close()))
		client.Write(noise(8 << 20))
		assert.Error(t, awaitClose(client))
		assert.Equal(t, []string{"data:no", "close"}, r.events)
	})
}
