package stream_test

import (
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// chunked is a readable that gives one chunk on each turn.
func chunked(rt *nodeish.Runtime, chunks ...string) stream.Readable {
	r, _ := stream.NewReadable(rt, stream.Config{Read: func(feed *stream.Feed) {
		rt.SetImmediate(func() {
			if len(chunks) == 0 {
				feed.End()
				return
			}
			chunk := chunks[0]
			chunks = chunks[1:]
			feed.Push([]byte(chunk))
		})
	}})
	return r
}

// collector is a writable that takes a turn for each write.
func collector(rt *nodeish.Runtime, into *bytes.Buffer) stream.Writable {
	return stream.NewWritable(rt, stream.Config{Write: func(p []byte, done func(error)) {
		rt.SetImmediate(func() {
			into.Write(p)
			done(nil)
		})
	}})
}

func TestPipeKeepsEveryByteAndBoundsBuffers(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		sent := uvtest.Must(io.ReadAll(io.LimitReader(rand.NewChaCha8([32]byte{byte(seed)}), 2000)))
		nodetrace.Async(t, func(rt *nodeish.Runtime) {
			const longestChunk = 40
			mark, rest := 1+random.IntN(100), sent
			sometime := func(f func()) {
				[]func(func()){func(f func()) { f() }, rt.NextTick, rt.QueueMicrotask, func(f func()) { rt.SetImmediate(f) }}[random.IntN(4)](f)
			}
			src, _ := stream.NewReadable(rt, stream.Config{HighWaterMark: mark, Read: func(feed *stream.Feed) {
				sometime(func() {
					chunk := rest[:min(len(rest), random.IntN(longestChunk))]
					rest = rest[len(chunk):]
					if feed.Push(bytes.Clone(chunk)); len(rest) == 0 {
						feed.End()
					}
				})
			}})
			var got [2][]byte
			var pipes []*nodeish.Promise[nodeish.Void]
			for i := range got {
				var dst stream.Writable
				dst = stream.NewWritable(rt, stream.Config{HighWaterMark: mark, Write: func(p []byte, done func(error)) {
					sometime(func() {
						assert.Less(t, max(src.ReadableLength(), dst.WritableLength()), mark+longestChunk, "seed %d", seed)
						got[i] = append(got[i], p...)
						done(nil)
					})
				}})
				pipes = append(pipes, stream.Pipe(dst, src))
			}
			src.OnData(func([]byte) {
				if random.IntN(4) == 0 {
					src.Pause()
					sometime(src.Resume)
				}
			})
			for i, pipe := range pipes {
				assert.NoError(t, nodetrace.Reason(pipe), "seed %d", seed)
				assert.True(t, bytes.Equal(sent, got[i]), "seed %d", seed)
			}
		})
	}
}

func TestCopyLeavesTheDestinationOpen(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		var got bytes.Buffer
		dst := collector(rt, &got)
		require.NoError(t, nodetrace.Reason(stream.Copy(dst, chunked(rt, "a", "b"))))
		assert.Equal(t, "ab", got.String())

		failing := chunked(rt, "never")
		copied := stream.Copy(dst, failing)
		failing.Destroy(errBroken)
		assert.ErrorIs(t, nodetrace.Reason(copied), errBroken)

		require.NoError(t, nodetrace.Reason(stream.Pipe(dst, chunked(rt, "c"))))
		assert.Equal(t, "abc", got.String())
		assert.NoError(t, nodetrace.Reason(stream.Finished(dst)))

		unused := chunked(rt, "d")
		assert.ErrorIs(t, nodetrace.Reason(stream.Pipe(dst, unused)), stream.ErrDestroyed)
		assert.True(t, unused.Destroyed())
	})
}

func TestTheContextCancelsAPipe(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		src, _ := stream.NewReadable(rt, stream.Config{})
		dst := collector(rt, new(bytes.Buffer))
		err := nodetrace.Reason(nodeish.Timeout(rt, time.Millisecond, func() (nodeish.Void, error) { return stream.Pipe(dst, src).Await() }))
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		assert.ErrorIs(t, src.Err(), context.DeadlineExceeded)
		assert.ErrorIs(t, nodetrace.Reason(stream.Finished(dst)), context.DeadlineExceeded)
	})
}

func TestACancelledReadLosesNothing(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		var asked context.Context
		r, feed := stream.NewReadable(rt, stream.Config{Read: func(*stream.Feed) { asked = rt.Context() }})
		err := nodetrace.Reason(nodeish.Timeout(rt, time.Millisecond, func() ([]byte, error) { return r.Read(0).Await() }))
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		assert.NoError(t, asked.Err(), "the source ran under the reader's context")

		feed.Push([]byte("abc"))
		feed.End()
		assert.Equal(t, "ab", string(uvtest.Must(r.Read(2).Await())))
		r.Unshift(uvtest.Must(r.Read(2).Await()))
		assert.Equal(t, "c", string(uvtest.Must(stream.ReadAll(r, 1).Await())))
		assert.Equal(t, io.EOF, nodetrace.Reason(r.Read(0)))
	})
}

func TestEachListenerOwnsItsBytes(t *testing.T) {
	var kept []string
	nodetrace.Run(t, func(rt *nodeish.Runtime) {
		r := chunked(rt, "ab", "cd")
		r.OnData(func(p []byte) { clear(p) })
		var remove func()
		remove = r.OnData(func(p []byte) {
			kept = append(kept, string(p))
			remove()
		})
	})
	assert.Equal(t, []string{"ab"}, kept)
}

func TestAnErrorThatNobodyHearsIsUncaught(t *testing.T) {
	for name, before := range map[string]func(stream.Duplex){
		"no listener":      func(stream.Duplex) {},
		"removed listener": func(d stream.Duplex) { d.OnError(func(error) {})() },
		"ignored read":     func(d stream.Duplex) { d.Read(0) },
		"ignored flush":    func(d stream.Duplex) { d.WriteString("a"); d.Flush() },
	} {
		err := nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
			d, feed := stream.NewDuplex(rt, stream.Config{Write: func([]byte, func(error)) {}})
			before(d)
			feed.Fail(errBroken)
		})
		assert.ErrorIs(t, err, errBroken, name)
	}
}

func TestAnErrorWaitsForTheNextRead(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		r := chunked(rt, "a", "b")
		uvtest.Must(r.Read(0).Await())
		r.Destroy(errBroken)
		uvtest.Must(rt.Sleep(0).Await())
		assert.ErrorIs(t, nodetrace.Reason(r.Read(0)), errBroken)

		r = chunked(rt, "a")
		pending := r.Read(0)
		r.Destroy(nil)
		assert.ErrorIs(t, nodetrace.Reason(pending), stream.ErrPrematureClose)
		assert.ErrorIs(t, nodetrace.Reason(stream.Finished(r)), stream.ErrPrematureClose)

		assert.ErrorIs(t, nodetrace.Reason(stream.ReadAll(chunked(rt, "ab", "c"), 2)), stream.ErrTooLarge)
	})
}

func TestAFaultyImplementationDestroysItsStream(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		r, _ := stream.NewReadable(rt, stream.Config{Read: func(*stream.Feed) { panic(errBroken) }})
		assert.ErrorIs(t, nodetrace.Reason(r.Read(0)), errBroken)
		for message, write := range map[string]func([]byte, func(error)){
			"broken": func([]byte, func(error)) { panic(errBroken) },
			"twice":  func(_ []byte, done func(error)) { done(nil); done(nil) },
		} {
			w := stream.NewWritable(rt, stream.Config{Write: write})
			w.WriteString("a")
			assert.ErrorContains(t, nodetrace.Reason(w.Flush()), message)
		}
	})
}

func TestDataFlowsOnAfterAListenerPanics(t *testing.T) {
	var got string
	ended := false
	nodetrace.Run(t, func(rt *nodeish.Runtime) {
		rt.OnUncaught(func(error) {})
		r, feed := stream.NewReadable(rt, stream.Config{})
		feed.Push([]byte("a"))
		feed.Push([]byte("b"))
		feed.End()
		r.OnEnd(func() { ended = true })
		r.OnData(func(p []byte) {
			got += string(p)
			panic(errBroken)
		})
	})
	assert.Equal(t, "ab", got)
	assert.True(t, ended)
}

func TestAReadJustAfterDestroyTakesTheError(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		s, feed := stream.NewReadable(rt, stream.Config{})
		feed.Fail(io.ErrUnexpectedEOF)
		assert.ErrorIs(t, nodetrace.Reason(s.Read(0)), io.ErrUnexpectedEOF)
	})
}
