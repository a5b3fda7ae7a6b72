package stream_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"log/slog"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

var logWriters = map[string]func(stream.Writable) io.Writer{
	"AwaitWriter": func(w stream.Writable) io.Writer { return stream.AwaitWriter(w) },
	"LogWriter":   func(w stream.Writable) io.Writer { return stream.NewLogWriter(w) },
}

func TestAsyncFunctionsShareALoggerOnAFullStream(t *testing.T) {
	loggers := map[string]func(io.Writer) func(string){
		"log": func(w io.Writer) func(string) { l := log.New(w, "", 0); return func(s string) { l.Print(s) } },
		"slog": func(w io.Writer) func(string) {
			l := slog.New(slog.NewJSONHandler(w, nil))
			return func(s string) { l.Info(s) }
		},
	}
	for writerName, newWriter := range logWriters {
		for loggerName, newLogger := range loggers {
			t.Run(loggerName+" on "+writerName, func(t *testing.T) {
				var got bytes.Buffer
				nodetrace.Run(t, func(rt *nodeish.Runtime) {
					say := newLogger(newWriter(collector(rt, &got)))
					for range 3 {
						nodeish.Spawn(rt, func() error {
							say(strings.Repeat("x", stream.DefaultHighWaterMark))
							return nil
						})
					}
					say("from a plain callback")
				})
				assert.Equal(t, 4, strings.Count(got.String(), "\n"))
			})
		}
	}
}

func TestALogPastItsBoundDropsWholeRecordsAndRecovers(t *testing.T) {
	record := strings.Repeat("x", stream.MaxLogBacklog/4-1)
	for name, newWriter := range logWriters {
		t.Run(name, func(t *testing.T) {
			var got bytes.Buffer
			nodetrace.Async(t, func(rt *nodeish.Runtime) {
				dst := collector(rt, &got)
				w := newWriter(dst)
				logger := log.New(w, "", 0)
				for range 4 {
					assert.NoError(t, logger.Output(1, record))
				}
				assert.ErrorIs(t, logger.Output(1, "dropped"), stream.ErrLogBacklog)
				uvtest.Must(dst.Flush().Await())
				assert.NoError(t, logger.Output(1, "taken"))
				dst.End()
				assert.ErrorIs(t, logger.Output(1, "late"), stream.ErrWriteAfterEnd)
				if l, ok := w.(*stream.LogWriter); ok {
					assert.EqualValues(t, 2, l.Dropped())
				}
			})
			assert.True(t, strings.Repeat(record+"\n", 4)+"taken\n" == got.String())
		})
	}
}

func TestALogWriterTakesRecordsFromAnyGoroutineInOrder(t *testing.T) {
	var got, want bytes.Buffer
	var w *stream.LogWriter
	require.NoError(t, nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		w = stream.NewLogWriter(stream.NewWritable(rt, stream.Config{Write: func(p []byte, done func(error)) {
			got.Write(p)
			done(nil)
		}}))
		for n := range 30 {
			write := func() { uvtest.Must(fmt.Fprintln(io.MultiWriter(w, &want), n)) }
			var other sync.WaitGroup
			if n%3 == 0 {
				write()
			} else {
				other.Go(write)
			}
			other.Wait()
		}
		rt.Exit(0) // the last two have only been posted
	}))
	assert.Equal(t, want.String(), got.String())
	_, err := w.Write([]byte("late"))
	assert.ErrorIs(t, err, nodeish.ErrClosed)
	assert.EqualValues(t, 1, w.Dropped())
}
