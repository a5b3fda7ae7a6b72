package host

import (
	"context"
	"fmt"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/uv"
)

// A Job is long work that does not touch the engine. It gives up when ctx ends. The
// function that it returns makes its result, on the loop.
type Job func(ctx context.Context) (func() goja.Value, error)

// run makes an error of a panic, since jobs feed libraries with what scripts have chosen.
func (job Job) run(ctx context.Context) (result func() goja.Value, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%v", p)
		}
	}()
	return job(ctx)
}

// A Worker runs a binding's jobs.
type Worker struct {
	host       *Host
	background context.Context
}

// NewWorker returns a worker whose jobs end with the runtime.
func (h *Host) NewWorker() *Worker {
	background, cancel := context.WithCancel(h.RT.RootScope().Context())
	h.RT.OnExit(func(int) { cancel() })
	h.OnClose(cancel)
	return &Worker{h, background}
}

// Run returns the result of job, or throws its error, if argument 0 is undefined. Otherwise
// job runs in the thread pool, and that argument is called with the error, or null and the result.
func (w *Worker) Run(a Args, job Job) goja.Value {
	h := w.host
	if !a.Has(0) {
		result, err := job.run(h.RT.RootScope().Context())
		h.Throw(err)
		return result()
	}
	done := a.Function(0)
	var result func() goja.Value
	_, err := uv.QueueWork(h.RT.Loop(), func() (err error) {
		result, err = job.run(w.background)
		return err
	}, func(err error) {
		switch {
		case h.RT.Closed() || w.background.Err() != nil:
		case err == nil:
			h.Call(done, goja.Null(), result())
		default: // To make an error runs JavaScript, which may throw.
			h.Call(done, h.Call(h.VM.ToValue(func(goja.FunctionCall) goja.Value { return h.ErrorValue(err) })))
		}
	})
	h.Throw(err)
	return nil
}
