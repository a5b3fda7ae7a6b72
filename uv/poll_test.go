package uv_test

import (
	"io"
	"math"
	"runtime"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestAPollReportsReadinessAndLeavesTheBytes(t *testing.T) {
	loop := uvtest.NewLoop(t)
	conn, peer := netPair(t)
	poll := uvtest.Must(uv.NewPoll(loop, conn))
	defer poll.Close(nil)
	await := func(events uv.PollEvents) (got uv.PollEvents) {
		require.NoError(t, poll.Start(events, func(ready uv.PollEvents, err error) {
			assert.NoError(t, err)
			got = ready
			poll.Stop()
		}))
		assert.True(t, poll.Active())
		require.NoError(t, loop.Run())
		return got
	}
	assert.Equal(t, uv.PollWritable, await(uv.PollReadable|uv.PollWritable))
	uvtest.Must(io.WriteString(peer, "x"))
	assert.Equal(t, uv.PollReadable, await(uv.PollReadable))
	assert.Equal(t, "readable|writable", await(uv.PollReadable|uv.PollWritable).String())
	require.NoError(t, peer.CloseWrite())
	assert.Equal(t, "x", string(uvtest.Must(io.ReadAll(conn))))
}

func TestAPollSurvivesItsOriginalAndItsTwin(t *testing.T) {
	loop := uvtest.NewLoop(t)
	conn, peer := netPair(t)
	poll, twin := uvtest.Must(uv.NewPoll(loop, conn)), uvtest.Must(uv.NewPoll(loop, conn))
	ready := false
	require.NoError(t, twin.Start(uv.PollReadable, func(uv.PollEvents, error) { t.Error("a closed handle's callback ran") }))
	require.NoError(t, poll.Start(uv.PollReadable, func(events uv.PollEvents, err error) {
		ready = assert.NoError(t, err) && events == uv.PollReadable
		poll.Close(nil)
	}))
	uvtest.Must(loop.RunNoWait())
	require.NoError(t, conn.Close())
	twin.Close(nil)
	require.NoError(t, peer.CloseWrite())
	require.NoError(t, loop.Run())
	assert.True(t, ready)
	assert.Empty(t, uvtest.Must(io.ReadAll(peer)), "the last duplicate is closed")
}

func TestAPollRefusesUnknownEvents(t *testing.T) {
	conn, _ := netPair(t)
	poll := uvtest.Must(uv.NewPoll(uvtest.NewLoop(t), conn))
	f := func(uv.PollEvents, error) {}
	assert.ErrorIs(t, poll.Start(0, f), uv.EINVAL)
	assert.ErrorIs(t, poll.Start(uv.PollReadable|16, f), uv.EINVAL)
	assert.ErrorIs(t, poll.Start(uv.PollReadable, nil), uv.EINVAL)
	poll.Close(nil)
	poll.Stop()
	assert.ErrorIs(t, poll.Start(uv.PollReadable, f), uv.ErrClosed)
}

func numberOf(c syscall.Conn) (number uintptr) {
	if err := uvtest.Must(c.SyscallConn()).Control(func(fd uintptr) { number = fd }); err != nil {
		panic(err)
	}
	return number
}

func TestAPollOfANumberLeavesItToItsOwner(t *testing.T) {
	loop := uvtest.NewLoop(t)
	conn, peer := netPair(t)
	poll := uvtest.Must(uv.NewPollFD(loop, numberOf(conn)))
	_, err := uv.NewPollFD(loop, numberOf(conn))
	require.ErrorIs(t, err, uv.EEXIST)
	assert.ErrorContains(t, err, "watched already")

	var got uv.PollEvents
	require.NoError(t, poll.Start(uv.PollReadable, func(ready uv.PollEvents, err error) {
		assert.NoError(t, err)
		got = ready
		poll.Close(nil)
		uvtest.Must(uv.NewPollFD(loop, numberOf(conn))).Close(nil)
	}))
	uvtest.Must(io.WriteString(peer, "x"))
	require.NoError(t, loop.Run())
	assert.Equal(t, uv.PollReadable, got)
	require.NoError(t, peer.CloseWrite())
	assert.Equal(t, "x", string(uvtest.Must(io.ReadAll(conn))))
}

func TestAPollRefusesANumberThatIsNotOpen(t *testing.T) {
	loop := uvtest.NewLoop(t)
	conn, _ := netPair(t)
	numbers := []uintptr{math.MaxInt32 - 3}
	if runtime.GOOS != "windows" { // where -1 is the process, and a handle has 32 bits that count
		numbers = append(numbers, ^uintptr(0), numberOf(conn)|^uintptr(math.MaxInt32))
	}
	for _, number := range numbers {
		_, err := uv.NewPollFD(loop, number)
		assert.ErrorIs(t, err, uv.EBADF, "%#x", number)
	}
}
