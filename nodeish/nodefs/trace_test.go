package nodefs_test

import (
	"testing"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestOrderIsNodes(t *testing.T) {
	at := tree(t, "abcde")
	common := func(s stream.Stream, log nodetrace.Log) {
		s.OnError(func(err error) { log("error", codeOf(err)) })
		s.OnClose(log.Event("close"))
	}
	reader := func(name string, play func(*nodefs.ReadStream)) nodetrace.Scenario {
		return func(rt *nodeish.Runtime, log nodetrace.Log) {
			s := nodefs.NewReadStream(rt, at(name), nodefs.ReadOptions{HighWaterMark: 2})
			common(s, log)
			s.OnOpen(log.Event("open"))
			s.OnData(func(p []byte) { log("data", string(p)) })
			s.OnEnd(log.Event("end"))
			play(s)
		}
	}
	writer := func(name string, play func(*nodefs.WriteStream)) nodetrace.Scenario {
		return func(rt *nodeish.Runtime, log nodetrace.Log) {
			s := nodefs.NewWriteStream(rt, at(name), nodefs.WriteOptions{HighWaterMark: 2})
			common(s, log)
			s.OnOpen(log.Event("open"))
			s.OnDrain(log.Event("drain"))
			s.OnFinish(log.Event("finish"))
			log("wrote", s.WriteString("abc"))
			play(s)
		}
	}
	nodetrace.Compare(t, map[string]nodetrace.Scenario{
		"read":                     reader("abcde", func(*nodefs.ReadStream) {}),
		"read a missing file":      reader("missing", func(*nodefs.ReadStream) {}),
		"destroy a reader at once": reader("abcde", func(s *nodefs.ReadStream) { s.Destroy(nil) }),
		"destroy a reader on open": reader("abcde", func(s *nodefs.ReadStream) { s.OnOpen(func() { s.Destroy(uv.EIO) }) }),
		"destroy a reader on data": reader("abcde", func(s *nodefs.ReadStream) { s.OnData(func([]byte) { s.Destroy(nil) }) }),
		"write and end":            writer("out", (*nodefs.WriteStream).End),
		"write and drain":          writer("out", func(s *nodefs.WriteStream) { s.OnDrain(s.End) }),
		"write to a missing place": writer("missing/out", (*nodefs.WriteStream).End),
		"destroy a writer at once": writer("out", func(s *nodefs.WriteStream) { s.Destroy(uv.EIO) }),
		"close a watcher": func(rt *nodeish.Runtime, log nodetrace.Log) {
			w := uvtest.Must(nodefs.Watch(rt, at("")))
			w.OnClose(log.Event("close"))
			rt.QueueMicrotask(log.Event("microtask"))
			w.Close()
			w.Close()
			rt.NextTick(log.Event("tick"))
		},
	})
}
