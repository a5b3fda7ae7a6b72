// Tour reads a file, sends it to itself over a loopback socket, and prints each
// callback with its queue as it fires.
//
// Usage:
//
//	tour [-trace FILE] [-svg FILE] [FILE]
//
// With no FILE it reads a copy of its own source from a temporary folder.
// -trace writes the run as JSON for Perfetto, and -svg draws it as a timeline.
package main

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net/netip"
	"os"
	"path/filepath"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/uv"
)

//go:embed main.go
var source []byte

func main() {
	log.SetFlags(0)
	trace := flag.String("trace", "", "write the run to `FILE` as Chrome trace-event JSON")
	svg := flag.String("svg", "", "draw the run in `FILE` as a timeline")
	flag.Parse()
	if flag.NArg() > 1 {
		log.Fatal("usage: tour [-trace FILE] [-svg FILE] [FILE]")
	}
	if err := record(os.Stdout, flag.Arg(0), *trace, *svg); err != nil {
		log.Fatal(err)
	}
}

// record runs the tour, and writes the files that are named.
func record(out io.Writer, path, tracePath, svgPath string) error {
	if tracePath == "" && svgPath == "" {
		return run(out, path)
	}
	var trace bytes.Buffer
	if err := run(out, path, nodeish.WithTrace(&trace)); err != nil {
		return err
	}
	if tracePath != "" {
		if err := os.WriteFile(tracePath, trace.Bytes(), 0o644); err != nil {
			return err
		}
	}
	if svgPath == "" {
		return nil
	}
	timeline, err := readTimeline(trace.Bytes())
	if err != nil {
		return err
	}
	return os.WriteFile(svgPath, timeline.svg(), 0o644)
}

func run(out io.Writer, path string, options ...nodeish.Option) error {
	if path == "" {
		dir, err := os.MkdirTemp("", "tour")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		path = filepath.Join(dir, "main.go")
		if err := os.WriteFile(path, source, 0o600); err != nil {
			return err
		}
	}
	return nodeish.Run(context.Background(), func(rt *nodeish.Runtime) { (&tour{rt: rt, out: out}).start(path) }, options...)
}

type tour struct {
	rt   *nodeish.Runtime
	out  io.Writer
	data []byte
}

func (t *tour) say(queue, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	t.rt.Mark(text)
	fmt.Fprintf(t.out, "%-10s %s\n", queue, text)
}

// ok reports whether err is nil. Any other ends the tour.
func (t *tour) ok(err error) bool { return t.rt.ReportUncaught(err) }

func (t *tour) start(path string) {
	rt := t.rt
	t.say("main", "asks the thread pool for %s", filepath.Base(path))
	rt.QueueMicrotask(func() { t.say("microtask", "follows the ticks, although it was queued first") })
	rt.NextTick(func() { t.say("tick", "runs as soon as main has returned") })
	rt.OnBeforeExit(func(int) { t.say("beforeExit", "nothing keeps the loop alive") })
	rt.OnExit(func(code int) { t.say("exit", "code %d", code) })

	nodefs.ReadFile(rt, path).OnSettled(func(data []byte, err error) {
		if !t.ok(err) {
			return
		}
		t.data = data
		t.say("tick", "the poll found the file read: %d bytes", len(data))
		rt.SetTimeout(0, func() {
			t.say("timer", "ends the turn, and opens the sockets")
			t.ok(t.connect())
		})
		rt.SetImmediate(func() { t.say("immediate", "follows the poll, so it beats the timer") })
	})
}

// connect uses package uv. On the runtime's loop its callbacks are like any other.
func (t *tour) connect() error {
	listener, err := uv.NewTCP(t.rt.Loop())
	if err != nil {
		return err
	}
	if err := listener.Bind(netip.MustParseAddrPort("127.0.0.1:0")); err != nil {
		return err
	}
	if err := listener.Listen(1, func(conn *uv.TCP, err error) {
		if t.ok(err) {
			t.say("I/O", "the listener accepted a connection")
			listener.Close(func() { t.say("close", "the listener") })
			t.ok(t.receive(conn))
		}
	}); err != nil {
		return err
	}
	addr, err := listener.LocalAddr()
	if err != nil {
		return err
	}
	sender, err := uv.NewTCP(t.rt.Loop())
	if err != nil {
		return err
	}
	return sender.Connect(addr, func(err error) {
		if t.ok(err) {
			t.say("I/O", "the sender connected to %s", addr)
			t.ok(t.send(sender))
		}
	})
}

func (t *tour) send(sender *uv.TCP) error {
	return sender.Write(t.data, func(err error) {
		if t.ok(err) {
			t.say("I/O", "the sender wrote %d bytes", len(t.data))
			sender.Close(func() { t.say("close", "the sender") })
		}
	})
}

func (t *tour) receive(conn *uv.TCP) error {
	var received []byte
	return conn.ReadStart(func(p []byte, err error) {
		switch {
		case err == nil:
			t.say("I/O", "the receiver read %d bytes", len(p))
			received = append(received, p...)
		case !errors.Is(err, io.EOF):
			t.ok(err)
		case !bytes.Equal(received, t.data):
			t.ok(errors.New("the bytes received differ from the file"))
		default:
			t.say("I/O", "the receiver has the whole file, intact")
			conn.Close(func() { t.say("close", "the receiver") })
		}
	})
}
