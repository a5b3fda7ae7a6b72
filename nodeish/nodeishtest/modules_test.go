package nodeishtest_test

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodeishtest"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestASocketTimesOutOnTheVirtualClock(t *testing.T) {
	nodeishtest.Run(t, func(rt *nodeish.Runtime) {
		server := nodenet.NewServer(rt, nodenet.ServerOptions{}, func(s *nodenet.Socket) { stream.Pipe(s, s) })
		defer server.Close()
		uvtest.Must(server.Listen("127.0.0.1:0").Await())
		client := uvtest.Must(nodenet.Connect(rt, server.Addr().String(), nodenet.ConnectOptions{}).Await())
		defer client.End()
		client.SetTimeout(time.Hour)
		client.WriteString("x")
		assert.Equal(t, "x", string(uvtest.Must(client.Read(1).Await())))
		_, err := client.Read(1).Await()
		assert.ErrorIs(t, err, os.ErrDeadlineExceeded)
		assert.Equal(t, time.Hour, elapsed(rt))
	})
}

func TestALeakedServerIsNamedWithTheLineThatListened(t *testing.T) {
	t.Parallel()
	var want string
	got := runFake(func(_ *fakeT, rt *nodeish.Runtime) {
		server := nodenet.NewServer(rt, nodenet.ServerOptions{}, func(*nodenet.Socket) {})
		site := uvtest.NextLine()
		uvtest.Must(server.Listen("localhost:0").Await())
		want = "tcp " + server.Addr().String() + ", made at " + site
	})
	assert.Equal(t, "nodeishtest: the test leaked:\n\t"+want, got.report())
}

func TestTheClockWaitsForAChildProcess(t *testing.T) {
	nodeishtest.Run(t, func(rt *nodeish.Runtime) {
		at := time.Duration(-1)
		line := uvtest.SelfArgs("-test.run=^$")
		child, err := uv.Spawn(rt.Loop(), uv.ProcessOptions{Args: line}, func(uv.ExitStatus) { at = elapsed(rt) })
		require.NoError(t, err)
		defer child.Close(nil)
		uvtest.Must(rt.Sleep(time.Millisecond).Await())
		assert.Zero(t, at)
	})
}
