// Package host is what the Go half of each built-in module gets from its runtime.
package host

import (
	"io"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/files"
)

// A Host joins one engine to one runtime. Only the loop may use it.
type Host struct {
	Config
	Engine
	RT      *nodeish.Runtime
	VM      *goja.Runtime
	Files   *files.System
	Network *Network
	Started time.Time // on the runtime's clock

	closers []func()
}

// Config is what the embedding program has decided.
type Config struct {
	Stdout, Stderr         io.Writer
	Stdin                  io.Reader // or nil
	Args, Env, ModulePaths []string
	Grants                 Grants
}

// Grants are the permissions, other than those that [files.System] enforces.
type Grants struct {
	Network                              []string
	ChildProcesses, Environment, Signals bool
	Default                              bool // the host has set none
}

// Engine holds the calls that depend on how the engine is joined to the loop.
type Engine struct {
	// Call calls a function from a callback of the runtime. A throw is an uncaught error.
	Call func(function goja.Value, args ...goja.Value) goja.Value
	// CallInJob is Call from inside a promise job, where a panic would lose the other jobs.
	CallInJob func(function goja.Value)
	// Exit ends the runtime and interrupts the script, once its exit listeners have run.
	Exit func(code int)
	// Load returns the exports of a built-in file, such as "buffer/index.js".
	Load func(file string) goja.Value
	// Position returns where a frame is in the user's file. The line of a Go function is 0.
	Position func(frame goja.StackFrame) file.Position
	// SourceLine returns the text of a line of a script, or "" if that is not known.
	SourceLine func(p file.Position) string
}

// A Binding makes what a folder's JavaScript gets from require("./binding"). It runs
// once for each runtime that asks.
type Binding func(*Host) Members

// Members are the functions of a binding, by name.
type Members map[string]Func

// A Func is a function of a binding. A script can make the built-in JavaScript pass it
// anything, so it checks what it relies on. A nil result is undefined.
type Func func(Args) goja.Value

// Bind turns members into an object.
func (h *Host) Bind(members Members) *goja.Object {
	object := h.VM.CreateObject(nil)
	for name, f := range members {
		_ = object.Set(name, func(call goja.FunctionCall) goja.Value { // a new object takes any property
			if result := f(Args{h, call.Arguments}); result != nil {
				return result
			}
			return goja.Undefined()
		})
	}
	return object
}

// OnClose has f run when the engine closes, after the last script. It is for what the
// loop does not close by itself, such as a goroutine.
func (h *Host) OnClose(f func()) { h.closers = append(h.closers, f) }

// Close runs the functions given to OnClose, the newest first.
func (h *Host) Close() {
	for i := len(h.closers) - 1; i >= 0; i-- {
		h.closers[i]()
	}
	h.closers = nil
	h.Files.Close()
}

// Strings returns an array, where goja's own conversion would wrap the Go slice.
func (h *Host) Strings(list []string) goja.Value {
	items := make([]any, len(list))
	for i, s := range list {
		items[i] = s
	}
	return h.VM.NewArray(items...)
}

// ArrayBuffer returns an ArrayBuffer that takes p over.
func (h *Host) ArrayBuffer(p []byte) goja.Value {
	if p == nil {
		p = []byte{}
	}
	return h.VM.ToValue(h.VM.NewArrayBuffer(p[:len(p):len(p)]))
}
