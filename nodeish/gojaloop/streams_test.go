package gojaloop_test

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/dop251/goja"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// withEngine runs body as an async function beside an engine with no permission, and returns the scripts' output.
func withEngine(t *testing.T, body func(rt *nodeish.Runtime, js *gojaloop.Loop) error) string {
	t.Helper()
	var output strings.Builder
	finished := false
	require.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		js := gojaloop.New(rt, gojaloop.Config{Stdout: &output, Permissions: &gojaloop.Permissions{}})
		nodeish.Spawn(rt, func() error {
			defer func() { finished = true }()
			return body(rt, js)
		})
	}))
	require.True(t, finished, "the loop ran dry first")
	return output.String()
}

func callScript(js *gojaloop.Loop, source string, args ...goja.Value) goja.Value {
	return js.Call(js.RunScript("test.js", source), args...)
}

func awaitScript(js *gojaloop.Loop, source string, args ...goja.Value) error {
	_, err := gojaloop.FromPromise(js, callScript(js, source, args...)).Await()
	return err
}

const (
	chunkSize, chunkCount = 16 << 10, 256
	// Each stream on the way may buffer a high-water mark and a chunk.
	mostInFlight = 8 * (stream.DefaultHighWaterMark + chunkSize)
)

func TestStreamsCrossBothWaysWithBackpressure(t *testing.T) {
	for name, join := range map[string]func(*gojaloop.Loop, stream.Writable, stream.Readable) error{
		"Go's in a script": func(js *gojaloop.Loop, w stream.Writable, r stream.Readable) error {
			return awaitScript(js, "require('stream/promises').pipeline", gojaloop.ToReadable(js, r), gojaloop.ToWritable(js, w))
		},
		"a script's in Go": func(js *gojaloop.Loop, w stream.Writable, r stream.Readable) error {
			middle := js.RunScript("test.js", "new (require('stream').PassThrough)()")
			stream.Pipe(gojaloop.FromWritable(js, middle), r)
			_, err := stream.Pipe(w, gojaloop.FromReadable(js, middle)).Await()
			return err
		},
		"a duplex there and back": func(js *gojaloop.Loop, w stream.Writable, r stream.Readable) error {
			middle := gojaloop.ToDuplex(js, gojaloop.FromDuplex(js, js.RunScript("test.js", "new (require('stream').PassThrough)()")))
			return awaitScript(js, "require('stream/promises').pipeline", gojaloop.ToReadable(js, r), middle, gojaloop.ToWritable(js, w))
		},
	} {
		var sent, received []byte
		inFlight := 0
		withEngine(t, func(rt *nodeish.Runtime, js *gojaloop.Loop) error {
			source, _ := stream.NewReadable(rt, stream.Config{Read: func(feed *stream.Feed) {
				if len(sent) == chunkSize*chunkCount {
					feed.End()
					return
				}
				chunk := bytes.Repeat([]byte{byte(len(sent) / chunkSize)}, chunkSize)
				sent = append(sent, chunk...)
				inFlight = max(inFlight, len(sent)-len(received))
				feed.Push(chunk)
			}})
			return join(js, stream.NewWritable(rt, stream.Config{Write: func(p []byte, done func(error)) {
				received = append(received, p...)
				rt.SetImmediate(func() { done(nil) })
			}}), source)
		})
		assert.Len(t, received, chunkSize*chunkCount, name)
		assert.True(t, bytes.Equal(sent, received), name)
		assert.Less(t, inFlight, mostInFlight, name)
	}
}

func TestAGoStreamsEndReachesTheScript(t *testing.T) {
	const report = "(s) => require('stream/promises').finished(s.resume?.() ?? s).then(() => console.log('end'), (e) => console.log(e.code, e.message))"
	output := withEngine(t, func(rt *nodeish.Runtime, js *gojaloop.Loop) error {
		for _, reason := range []error{errors.New("broken"), nil} {
			later, _ := stream.NewReadable(rt, stream.Config{})
			rt.SetImmediate(func() { later.Destroy(reason) })
			earlier := stream.NewWritable(rt, stream.Config{Write: func([]byte, func(error)) {}})
			earlier.Destroy(reason)
			_, _ = stream.Finished(earlier).Await()
			if err := errors.Join(awaitScript(js, report, gojaloop.ToReadable(js, later)), awaitScript(js, report, gojaloop.ToWritable(js, earlier))); err != nil {
				return err
			}
		}
		return nil
	})
	assert.Equal(t, strings.Repeat("ERR_OPERATION_FAILED broken\n", 2)+strings.Repeat("ERR_STREAM_PREMATURE_CLOSE Premature close\n", 2), output)
}

func TestAScriptsFailureReachesGo(t *testing.T) {
	withEngine(t, func(rt *nodeish.Runtime, js *gojaloop.Loop) error {
		for source, want := range map[string]string{
			"new (require('stream').Readable)({ read() { this.destroy(new Error('boom')) } })": "boom",
			"new (require('stream').Readable)({ read() { this.destroy() } })":                  "Premature close",
			"require('stream').Readable.from([{}])":                                            `"chunk" argument`,
		} {
			_, err := stream.ReadAll(gojaloop.FromReadable(js, js.RunScript("test.js", source)), 10).Await()
			assert.ErrorAs(t, err, new(*gojaloop.Error), source)
			assert.ErrorContains(t, err, want, source)
		}
		ours, _ := stream.NewReadable(rt, stream.Config{})
		callScript(js, "(s) => s.on('error', () => {}).destroy(new Error('enough'))", gojaloop.ToReadable(js, ours))
		_, err := stream.Finished(ours).Await()
		assert.ErrorContains(t, err, "enough")

		theirs := js.RunScript("test.js", "new (require('stream').Writable)()")
		gojaloop.FromWritable(js, theirs).Destroy(nil)
		assert.ErrorContains(t, awaitScript(js, "require('stream/promises').finished", theirs), "Premature close")

		assert.ErrorContains(t, rt.Try(func() { gojaloop.FromReadable(js, theirs.ToObject(js.VM()).Get("write")) }), "Readable")
		return nil
	})
}

type requestKey struct{}

func TestAStreamsEventsKeepTheContextOfItsCrossing(t *testing.T) {
	output := withEngine(t, func(rt *nodeish.Runtime, js *gojaloop.Loop) error {
		r, feed := stream.NewReadable(rt, stream.Config{})
		rt.SetImmediate(func() { feed.Push([]byte("é")) })
		current := js.VM().ToValue(func() string { name, _ := rt.Context().Value(requestKey{}).(string); return name })
		rt.RunWith(context.WithValue(rt.Context(), requestKey{}, "first"), func() {
			callScript(js, "(s, current) => s.on('data', (chunk) => console.log(`${chunk}`, current()))", gojaloop.ToReadable(js, r), current)
		})
		return nil
	})
	assert.Equal(t, "é first\n", output)
}
