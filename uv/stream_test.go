package uv_test

import (
	"bytes"
	"crypto/sha256"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

// fillWriteQueue writes until the system takes no more, and returns how much.
func fillWriteQueue(t *testing.T, s uv.Stream) (written int) {
	t.Helper()
	chunk := make([]byte, 1<<20)
	for ; s.WriteQueueSize() < 16<<20; written += len(chunk) {
		require.Less(t, written, 256<<20, "nothing was queued")
		require.NoError(t, s.Write(chunk, nil))
	}
	return written
}

// readToEnd collects what s reads, and closes it at the end.
func readToEnd(t *testing.T, s uv.Stream) *bytes.Buffer {
	var received bytes.Buffer
	assert.NoError(t, s.ReadStart(func(p []byte, err error) {
		received.Write(p)
		if err != nil {
			assert.Equal(t, io.EOF, err)
			s.Close(nil)
		}
	}))
	return &received
}

func TestWritesArriveWholeAndCompleteInOrder(t *testing.T) {
	for seed := range uint64(4) {
		loop := uvtest.NewLoop(t)
		client, server := uvtest.TCPPair(t, loop)
		received := readToEnd(t, server)
		random, source := rand.New(rand.NewPCG(seed, 0)), rand.NewChaCha8([32]byte{byte(seed)})
		sent := sha256.New()
		const writes = 60
		started, completed := 0, 0
		var writeSome func()
		writeSome = func() {
			for range min(1+random.IntN(3), writes-started) {
				p := make([]byte, []int{0, 1, 100, 70_000, 1 << 20}[random.IntN(5)])
				uvtest.Must(source.Read(p))
				sent.Write(p)
				index, returned := started, false
				started++
				done := func(err error) {
					assert.NoError(t, err)
					assert.True(t, returned, "done ran inside the call")
					assert.Equal(t, completed, index)
					if completed++; completed == writes {
						assert.NoError(t, client.Shutdown(func(error) { client.Close(nil) }))
					}
					writeSome()
				}
				if cut := random.IntN(len(p) + 1); cut%2 == 0 {
					assert.NoError(t, client.Writev([][]byte{p[:cut], nil, p[cut:]}, done))
				} else {
					assert.NoError(t, client.Write(p, done))
				}
				returned = true
				clear(p)
			}
		}
		writeSome()
		require.NoError(t, loop.Run())
		assert.Equal(t, writes, completed)
		assert.Equal(t, [32]byte(sent.Sum(nil)), sha256.Sum256(received.Bytes()))
	}
}

func TestWritevTakesMoreBuffersThanOneSystemCall(t *testing.T) {
	loop := uvtest.NewLoop(t)
	client, server := uvtest.TCPPair(t, loop)
	received := readToEnd(t, server)
	withPointers := &struct {
		text [2]byte
		loop *uv.Loop
	}{[2]byte{'a', 'b'}, loop}
	require.NoError(t, client.Write(withPointers.text[:], nil))
	require.NoError(t, client.Writev(nil, nil))
	require.NoError(t, client.Writev(slices.Repeat([][]byte{withPointers.text[:]}, 3000), func(error) { client.Close(nil) }))
	require.NoError(t, loop.Run())
	assert.Equal(t, bytes.Repeat([]byte("ab"), 3001), received.Bytes())
}

func TestAnImmediateWriteCompletesBeforeShutdownAndClose(t *testing.T) {
	loop := uvtest.NewLoop(t)
	client, server := uvtest.TCPPair(t, loop)
	var order []string
	note := func(name string) func(error) { return func(error) { order = append(order, name) } }
	require.NoError(t, client.Write([]byte("go"), nil))
	require.NoError(t, server.ReadStart(func([]byte, error) {
		assert.NoError(t, server.Write([]byte("a"), note("write")))
		assert.NoError(t, server.Shutdown(note("shutdown")))
		server.Close(func() { order = append(order, "close") })
		client.Close(nil)
	}))
	require.NoError(t, loop.Run())
	assert.Equal(t, []string{"write", "shutdown", "close"}, order)
}

func TestTheWriteQueueDrainsOnceThePeerReads(t *testing.T) {
	loop := uvtest.NewLoop(t)
	client, server := uvtest.TCPPair(t, loop)
	assert.Equal(t, 2, uvtest.Must(client.TryWritev([][]byte{{1}, {2}})))
	written := 2 + fillWriteQueue(t, client)
	assert.Zero(t, uvtest.Must(client.TryWrite([]byte("must not overtake"))))
	runtime.GC() // the queue must not depend on the caller's buffers

	require.NoError(t, client.Shutdown(func(err error) {
		assert.NoError(t, err)
		assert.Zero(t, client.WriteQueueSize())
		client.Close(nil)
	}))
	assert.False(t, client.Writable())
	assert.ErrorIs(t, client.Write([]byte("late"), nil), uv.EPIPE)
	assert.ErrorIs(t, client.Shutdown(nil), uv.ENOTCONN)
	received := readToEnd(t, server)
	require.NoError(t, loop.Run())
	assert.Equal(t, written, received.Len())
}

func TestWritesPastTheLimitAreRefused(t *testing.T) {
	conn, _ := uvtest.NetPeer(t, uvtest.NewLoop(t))
	defer conn.Close(nil)
	err := conn.Writev(slices.Repeat([][]byte{make([]byte, 1<<20)}, 1025), nil)
	assert.ErrorIs(t, err, uv.EINVAL)
	assert.ErrorContains(t, err, "1 GiB")
	assert.Zero(t, conn.WriteQueueSize())
}

func TestReadingPausesAndEndsOnce(t *testing.T) {
	loop := uvtest.NewLoop(t)
	conn, peer := uvtest.NetPeer(t, loop)
	require.NoError(t, conn.ReadStart(func([]byte, error) { t.Error("read while stopped") }))
	conn.ReadStop()
	uvtest.Must(peer.Write([]byte("kept")))
	require.NoError(t, peer.CloseWrite())
	require.NoError(t, loop.Run())

	var events []string
	require.NoError(t, conn.ReadStart(func(p []byte, err error) {
		if err != nil {
			events = append(events, err.Error())
			return
		}
		assert.Equal(t, len(p), cap(p))
		events = append(events, string(p))
	}))
	require.NoError(t, loop.Run())
	assert.Equal(t, []string{"kept", "EOF"}, events)
	assert.False(t, conn.Readable())
	assert.ErrorIs(t, conn.ReadStart(func([]byte, error) {}), uv.ENOTCONN)

	require.NoError(t, conn.Write([]byte("half open"), func(error) { conn.Close(nil) }))
	require.NoError(t, loop.Run())
	assert.Equal(t, "half open", string(uvtest.Must(io.ReadAll(peer))))
}

func TestReadsAndWritesDoNotAllocate(t *testing.T) {
	loop := uvtest.NewLoop(t)
	client, server := uvtest.TCPPair(t, loop)
	defer client.Close(nil)
	defer server.Close(nil)
	awaited, failures := 0, 0
	done := func(err error) {
		if err != nil {
			failures++
		}
	}
	require.NoError(t, server.ReadStart(func(p []byte, _ error) { awaited -= len(p) }))
	// The second size is more than the socket takes at once.
	for _, size := range []int{64, 6 << 20} {
		message := make([]byte, size)
		allocations := testing.AllocsPerRun(10, func() {
			awaited = size
			done(client.Write(message, done))
			for awaited > 0 && failures == 0 {
				_, err := loop.RunOnce()
				done(err)
			}
		})
		assert.Zero(t, failures)
		assert.Zero(t, allocations, "size %d", size)
	}
}
