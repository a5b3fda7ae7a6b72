package host

import (
	"errors"
	"strings"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/files"
	"github.com/uvgo-dev/uvgo/uv"
)

// An Error becomes one of Node's coded errors.
type Error struct {
	Type          string // "Error", "TypeError", "RangeError", "SyntaxError" or "URIError"
	Code, Message string
}

func (e *Error) Error() string { return e.Message }

// A Denial becomes ERR_ACCESS_DENIED.
type Denial = files.Denial

// Require throws a [Denial] unless granted.
func (h *Host) Require(granted bool, permission, resource string) {
	if !granted {
		h.Throw(&Denial{Permission: permission, Resource: resource})
	}
}

// Throw throws [Host.ErrorValue] of err, unless err is nil.
func (h *Host) Throw(err error) {
	if err != nil {
		panic(h.ErrorValue(err))
	}
}

// ErrorValue returns the JavaScript error for err, or null for nil. A system's error gets
// errno and code, to which describeCall in errors/index.js adds the call and its paths.
func (h *Host) ErrorValue(err error) goja.Value {
	if err == nil {
		return goja.Null()
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return h.makeError("fromBinding", e.Type, e.Code, e.Message)
	}
	if d, ok := errors.AsType[*Denial](err); ok {
		return h.makeError("accessDenied", d.Permission, d.Resource)
	}
	if errno, ok := errors.AsType[uv.Errno](err); ok {
		return h.makeError("systemError", int(errno), errno.Name(), strings.TrimSuffix(errno.Error(), " ("+errno.Name()+")"))
	}
	// Not goja's GoError, through which a script could call the Go value's methods.
	return h.makeError("fromBinding", "Error", "ERR_OPERATION_FAILED", err.Error())
}

func (h *Host) makeError(maker string, args ...any) goja.Value {
	values := make([]goja.Value, len(args))
	for i, arg := range args {
		values[i] = h.VM.ToValue(arg)
	}
	f, _ := goja.AssertFunction(h.Load("errors/index.js").ToObject(h.VM).Get(maker))
	value, err := f(goja.Undefined(), values...)
	if err != nil {
		panic(err)
	}
	return value
}
