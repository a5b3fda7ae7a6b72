// Package fs binds the runtime's files.
package fs

import (
	"context"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/files"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/uv"
)

// An operation reads its arguments on the loop. Argument 0 is the callback, or undefined
// in a synchronous call.
type operation func(host.Args) work

// work may run off the loop, and must not touch the engine.
type work func(*files.System) (result, error)

// A result makes the operation's value on the loop. Nil stands for undefined.
type result func() goja.Value

func (r result) value() goja.Value {
	if r == nil {
		return goja.Undefined()
	}
	return r()
}

type binding struct {
	*host.Host
	// background ends the work off the loop.
	background context.Context
}

// Binding is described in binding.d.ts.
func Binding(h *host.Host) host.Members {
	background, cancel := context.WithCancel(h.RT.RootScope().Context())
	h.RT.OnExit(func(int) { cancel() })
	h.OnClose(cancel)
	b := &binding{h, background}
	members := host.Members{"constants": b.constants, "watch": b.watch, "controlWatcher": controlWatcher}
	for _, operations := range []map[string]operation{b.pathOperations(), b.descriptorOperations()} {
		for name, op := range operations {
			members[name] = func(a host.Args) goja.Value { return b.run(op, a) }
		}
	}
	return members
}

func (b *binding) run(op operation, a host.Args) goja.Value {
	if !a.Has(0) {
		r, err := op(a)(b.Files)
		b.Throw(err)
		return r.value()
	}
	done, perform, system := a.Function(0), op(a), b.Files.Snapshot(b.background)
	var r result
	_, err := uv.QueueWork(b.RT.Loop(), func() (err error) {
		r, err = perform(system)
		return err
	}, func(err error) { b.report(done, r, err) })
	b.Throw(err)
	return nil
}

// report calls done with an error, or with null and a value.
func (b *binding) report(done goja.Value, r result, err error) {
	if b.RT.Closed() || b.background.Err() != nil {
		return
	}
	if err == nil {
		b.Call(done, goja.Null(), r.value())
		return
	}
	// To make an error runs JavaScript, which may throw.
	b.Call(done, b.Call(b.VM.ToValue(func(goja.FunctionCall) goja.Value { return b.ErrorValue(err) })))
}
