// Package cluster is Node's cluster: it runs a server on several cores. Call [Run]
// in place of [nodeish.Run], and the main function runs once in each worker. The
// workers' nodenet and nodehttp servers share the addresses that they listen on: a
// primary accepts the connections, and passes them to the workers in turn.
//
// Workers are processes, or with [Options.InProcess] loops of this process. The
// primary replaces those that die, and can replace all without failing a request.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/child"
	"github.com/uvgo-dev/uvgo/uv"
)

const (
	// MaxWorkers is the most that [Options.Workers] may be.
	MaxWorkers = 1024
	// DefaultTimeout is how long a worker has to start, and to stop.
	DefaultTimeout = 30 * time.Second
)

// Options say how a cluster runs.
type Options struct {
	// Workers is how many workers to keep running; runtime.NumCPU gives one for each
	// core. Zero means no cluster: main runs on the calling goroutine and listens
	// directly, and is stopped as a worker would be.
	Workers int
	// InProcess makes each worker a loop on a goroutine, not a process. The workers
	// then share memory, and main must be safe to run on all of them at once.
	InProcess bool
	// Primary, if set, is called on the primary's loop before the workers start.
	Primary func(*Primary)
	// StartTimeout is how long [Primary.Restart] waits for a new worker to listen.
	// Zero means [DefaultTimeout].
	StartTimeout time.Duration
	// StopTimeout is how long a worker that was told to stop has before it is
	// killed, and how long the primary's own work has after the last worker has ended.
	// Zero means [DefaultTimeout].
	StopTimeout time.Duration
	// NoSignals leaves signals alone. Otherwise SIGINT and SIGTERM call
	// [Primary.Stop], and kill the workers if they come again; and where there are
	// workers, SIGHUP calls [Primary.Restart], except on Windows.
	NoSignals bool
}

// A job is what Run was asked to do.
type job struct {
	Options
	main    func(*nodeish.Runtime)
	runtime []nodeish.Option
}

// Run runs main in each worker, on a runtime with the given options, and returns
// once all workers have ended for good. A worker process is this program again, with
// the same arguments, so it must reach the same call of Run, which returns there
// when that worker ends. A worker process ends at once if the primary does.
//
// A worker that ends by itself, with no error, is not replaced. If one of the first
// workers fails before it listens, or because it cannot, Run stops the rest and
// returns the error. It also returns the error of a worker that fails while the
// cluster stops, and an error if connections or the primary's own work were left
// unfinished; see [Primary.Stop]. If ctx ends, the workers are killed, and Run returns
// as [nodeish.Run] does.
func Run(ctx context.Context, options Options, main func(rt *nodeish.Runtime), runtimeOptions ...nodeish.Option) error {
	switch {
	case main == nil:
		return errors.New("cluster: the main function is nil")
	case options.Workers < 0 || options.Workers > MaxWorkers:
		return fmt.Errorf("cluster: there can be 0 to %d workers, not %d", MaxWorkers, options.Workers)
	case options.StartTimeout < 0 || options.StopTimeout < 0:
		return errors.New("cluster: a timeout is negative")
	}
	const longest = 1<<31*time.Millisecond - time.Millisecond // the longest delay of a timer
	options.StartTimeout = min(cmp.Or(options.StartTimeout, DefaultTimeout), longest)
	options.StopTimeout = min(cmp.Or(options.StopTimeout, DefaultTimeout), longest)
	j := &job{options, main, runtimeOptions}
	if child.Forked(workerRole) && !options.InProcess && options.Workers > 0 {
		return j.runWorkerProcess(ctx)
	}
	return j.runPrimary(ctx)
}

// onSignal calls f for each of the signals, without keeping the loop alive.
func onSignal(rt *nodeish.Runtime, f func(), signals ...syscall.Signal) {
	for _, sig := range signals {
		handle, err := uv.NewSignal(rt.Loop())
		if err == nil {
			handle.Unref()
			err = handle.Start(sig, func(os.Signal) { f() })
		}
		rt.ReportUncaught(err)
	}
}
