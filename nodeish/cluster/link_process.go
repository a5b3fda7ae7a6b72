package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"syscall"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/child"
	"github.com/uvgo-dev/uvgo/uv"
)

const (
	workerRole = "uvgo cluster worker"
	idVariable = "UVGO_WORKER_ID"
)

var errOrphaned = errors.New("cluster: the primary has gone")

// A processLink is the primary's link to a worker process.
type processLink struct {
	process *child.Process
	channel *child.Channel[message, message]
}

func startProcess(w *Worker) (link, error) {
	defer w.primary.reserve.lend()()
	stdio := child.Inherit()
	stdio[0] = uv.Stdio{}
	process, channel, err := child.Fork[message, message](w.primary.rt, workerRole, os.Args[1:], child.Options{
		Path:       w.primary.executable,
		Env:        append(os.Environ(), idVariable+"="+strconv.Itoa(w.id)),
		Stdio:      stdio,
		KillSignal: os.Kill,
	})
	if err != nil {
		return nil, err
	}
	w.pid = process.PID()
	channel.OnMessage(func(m child.Message[message]) { w.receive(m.Value) })
	channel.OnError(func(err error) { w.kill(err) })
	channel.OnDisconnect(w.disconnected)
	process.OnClose(func(status uv.ExitStatus) {
		if status.Success() {
			w.exited(nil)
		} else {
			w.exited(errors.New(status.String()))
		}
	})
	return &processLink{process, channel}, nil
}

func (l *processLink) send(m message) { sendOrDrop(l.channel, m) }

// sendOrDrop sends m and ignores a failure. That happens only if the other side has
// gone, which the disconnect event reports.
func sendOrDrop(channel *child.Channel[message, message], m message) {
	channel.Send(m).OnSettled(func(nodeish.Void, error) {})
}

func (l *processLink) pass(m message, conn uv.Stream, failed func(error)) {
	l.channel.SendHandle(m, conn).OnSettled(func(_ nodeish.Void, err error) {
		if err != nil && !errors.Is(err, child.ErrDisconnected) {
			failed(err)
		}
	})
}

func (l *processLink) kill() { _ = l.process.Kill(os.Kill) } // fails only if it has exited

func (j *job) runWorkerProcess(ctx context.Context) error {
	id, err := strconv.Atoi(os.Getenv(idVariable))
	if err != nil {
		return fmt.Errorf("cluster: read %s: %w", idVariable, err)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if runtime.GOOS != "windows" { // where a child dies with its parent
		returned := make(chan struct{})
		defer close(returned)
		go exitIfOrphaned(os.Getppid(), returned)
	}
	return nodeish.Run(ctx, func(rt *nodeish.Runtime) {
		channel, err := child.Parent[message, message](rt)
		if err != nil {
			cancel(fmt.Errorf("cluster: a worker process can call Run only once: %w", err))
			return
		}
		channel.Unref()
		a := startAgent(rt, id, func(m message) { sendOrDrop(channel, m) })
		// If a handle was lost, OnError runs just before the message that it belonged
		// to. Any other error disconnects the channel.
		var lost error
		channel.OnError(func(err error) { lost = err })
		channel.OnMessage(func(m child.Message[message]) {
			conn, _ := m.Handle.(uv.Stream)
			cause := lost
			lost = nil
			a.receive(m.Value, conn, cause)
		})
		channel.OnDisconnect(func() { cancel(errOrphaned) })
		if !j.NoSignals {
			// A terminal signals the whole group, and the primary decides what follows.
			onSignal(rt, func() {}, syscall.SIGINT, syscall.SIGHUP)
			onSignal(rt, a.stop, syscall.SIGTERM)
		}
		j.main(rt)
	}, j.runtime...)
}

// exitIfOrphaned ends a worker process whose primary has died, in case its loop is too
// stuck to see the disconnect. A worker that is not stuck gets one period to return from
// Run first.
func exitIfOrphaned(parent int, returned <-chan struct{}) {
	const period = 500 * time.Millisecond
	for orphaned := false; !orphaned; {
		orphaned = os.Getppid() != parent
		select {
		case <-returned:
			return
		case <-time.After(period):
		}
	}
	os.Exit(1)
}
