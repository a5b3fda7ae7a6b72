package stream

import (
	"bytes"
	"errors"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// MaxLogBacklog is the most bytes that a [LogWriter] lets wait in its stream: 4 MiB. As
// many again may be on their way to the loop from other goroutines.
const MaxLogBacklog = 4 << 20

// ErrLogBacklog means that a record was dropped, as more than [MaxLogBacklog] would wait.
var ErrLogBacklog = errors.New("stream: the record was dropped, since over 4 MiB of the log would be waiting")

// A LogWriter is an [io.Writer] that never suspends or blocks, for a logger. Any goroutine
// may use it, in an async function or not. Records keep their order, and are taken or
// dropped whole. The stream's owner must still handle the stream's error, and call its End.
type LogWriter struct {
	rt      *nodeish.Runtime
	stream  Writable
	dropped atomic.Int64

	mu         sync.Mutex
	posted     [][]byte // records from other goroutines
	postedSize int
}

// NewLogWriter returns a LogWriter that writes to w. Call it on w's loop.
func NewLogWriter(w Writable) *LogWriter {
	l := &LogWriter{rt: w.Runtime(), stream: w}
	w.OnClose(l.rt.OnExit(func(int) { l.takePosted() })) // Exit drops what is posted
	return l
}

// Write queues p. It fails with [ErrLogBacklog] if the stream is too far behind, and with
// the reason if the stream or the runtime has ended. A call from another goroutine cannot
// check the stream, so it may succeed and its record still be dropped later on the loop.
func (l *LogWriter) Write(p []byte) (n int, err error) {
	if l.rt.IsCurrent() {
		l.takePosted()
		err = writeRecord(l.stream, p)
	} else {
		err = l.post(p)
	}
	if err != nil {
		l.dropped.Add(1)
		return 0, err
	}
	return len(p), nil
}

// Dropped returns how many records did not reach the stream. Loggers ignore a writer's
// errors, so this is where a loss shows.
func (l *LogWriter) Dropped() int64 { return l.dropped.Load() }

func (l *LogWriter) post(p []byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.rt.RootScope().Context().Err() != nil:
		return nodeish.ErrClosed
	case l.postedSize+len(p) > MaxLogBacklog:
		return ErrLogBacklog
	case len(p) == 0:
		return nil
	case len(l.posted) == 0:
		if err := l.rt.Post(l.takePosted); err != nil {
			return err
		}
	}
	l.posted, l.postedSize = append(l.posted, bytes.Clone(p)), l.postedSize+len(p)
	return nil
}

func (l *LogWriter) takePosted() {
	l.mu.Lock()
	records := l.posted
	l.posted, l.postedSize = nil, 0
	l.mu.Unlock()
	for _, p := range records {
		if writeRecord(l.stream, p) != nil {
			l.dropped.Add(1)
		}
	}
}

func writeRecord(s Writable, p []byte) error {
	if err := refusalOf(s); err != nil {
		return err
	}
	if s.WritableLength()+len(p) > MaxLogBacklog {
		return ErrLogBacklog
	}
	s.Write(p)
	return nil
}

// calledByLogger reports whether a logger of the standard library is writing. Such a logger
// holds a mutex while it writes, so it must not be suspended. The stack is searched because
// Go cannot tell whether a goroutine holds a mutex.
func calledByLogger() bool {
	var stack [16]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(3, stack[:])])
	for {
		frame, more := frames.Next()
		if strings.HasPrefix(frame.Function, "log.") || strings.HasPrefix(frame.Function, "log/slog.") {
			return true
		}
		if !more {
			return false
		}
	}
}
