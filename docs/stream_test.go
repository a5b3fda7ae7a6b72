package docs_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"log/slog"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

func withPipe(dst stream.Writable, src stream.Readable) *nodeish.Promise[nodeish.Void] {
	return stream.Pipe(dst, src) // ends dst; a failure destroys both and rejects
}

func withEvents(dst stream.Writable, src stream.Readable) {
	src.OnData(func(p []byte) { // p is yours to keep
		if !dst.Write(p) { // Write does not keep p
			src.Pause()
		}
	})
	dst.OnDrain(src.Resume)
	src.OnEnd(dst.End)
}

// In an async function, code that takes an io.Reader or io.Writer works.
func withAwait(dst stream.Writable, src stream.Readable) error {
	var request map[string]int
	if err := json.NewDecoder(stream.AwaitReader(src)).Decode(&request); err != nil {
		return err
	}
	w := stream.AwaitWriter(dst)
	return cmp.Or(json.NewEncoder(w).Encode(len(request)), w.Close())
}

func countdown(rt *nodeish.Runtime, left int) stream.Readable {
	r, _ := stream.NewReadable(rt, stream.Config{Read: func(feed *stream.Feed) {
		feed.Push(fmt.Appendln(nil, left))
		if left--; left <= 0 {
			feed.End()
		}
	}})
	return r
}

func printer(rt *nodeish.Runtime) stream.Writable {
	return stream.NewWritable(rt, stream.Config{Write: func(p []byte, done func(error)) {
		fmt.Print(string(p))
		done(nil)
	}})
}

func Example_streamPipe() {
	runMain(func(rt *nodeish.Runtime) { withPipe(printer(rt), countdown(rt, 2)) })
	// Output:
	// 2
	// 1
}

func Example_streamEvents() {
	runMain(func(rt *nodeish.Runtime) { withEvents(printer(rt), countdown(rt, 2)) })
	// Output:
	// 2
	// 1
}

func Example_streamAwait() {
	runMain(func(rt *nodeish.Runtime) {
		src, feed := stream.NewReadable(rt, stream.Config{})
		feed.Push([]byte(`{"apples": 4, "pears": 7}`))
		feed.End()
		nodeish.Spawn(rt, func() error { return withAwait(printer(rt), src) })
	})
	// Output: 2
}

func newLogger(dst stream.Writable) *slog.Logger {
	return slog.New(slog.NewJSONHandler(stream.NewLogWriter(dst), nil))
}

func Example_streamLog() {
	runMain(func(rt *nodeish.Runtime) {
		newLogger(stream.NewWritable(rt, stream.Config{Write: func(p []byte, done func(error)) {
			_, message, _ := bytes.Cut(p, []byte(`"msg":`))
			fmt.Print(string(message))
			done(nil)
		}})).Info("ready")
	})
	// Output: "ready"}
}
