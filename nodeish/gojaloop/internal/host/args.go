package host

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/dop251/goja"
)

// Args are the arguments of a call to a binding. A method that finds the wrong kind of
// value throws. None converts an object, so no script's code runs in the midst of a binding.
type Args struct {
	host   *Host
	values []goja.Value
}

// Value returns argument i, or undefined.
func (a Args) Value(i int) goja.Value {
	if i < len(a.values) {
		return a.values[i]
	}
	return goja.Undefined()
}

// From returns a copy of the arguments from i on, which outlasts the call.
func (a Args) From(i int) []goja.Value { return slices.Clone(a.values[min(i, len(a.values)):]) }

// Has reports whether argument i is neither undefined nor null.
func (a Args) Has(i int) bool { return !goja.IsUndefined(a.Value(i)) && !goja.IsNull(a.Value(i)) }

// Bool returns whether argument i is truthy.
func (a Args) Bool(i int) bool { return a.Value(i).ToBoolean() }

// String returns a string as UTF-8.
func (a Args) String(i int) string {
	if !goja.IsString(a.Value(i)) {
		a.refuse(i, "a string")
	}
	return a.Value(i).String()
}

// Float returns a number.
func (a Args) Float(i int) float64 {
	if !goja.IsNumber(a.Value(i)) {
		a.refuse(i, "a number")
	}
	return a.Value(i).ToFloat()
}

// Int returns a number without its fraction, which must be from least to most.
func (a Args) Int(i int, least, most int64) int64 {
	n := a.Float(i)
	if !(n >= float64(least) && n <= float64(most)) {
		a.host.Throw(&Error{"RangeError", "ERR_OUT_OF_RANGE", fmt.Sprintf("Argument %d must be from %d to %d. Received %v", i, least, most, n)})
	}
	return min(a.Value(i).ToInteger(), most)
}

// Object returns an object.
func (a Args) Object(i int) *goja.Object {
	object, ok := a.Value(i).(*goja.Object)
	if !ok {
		a.refuse(i, "an object")
	}
	return object
}

// Function returns a function, for [Engine.Call].
func (a Args) Function(i int) goja.Value {
	if _, ok := goja.AssertFunction(a.Value(i)); !ok {
		a.refuse(i, "a function")
	}
	return a.Value(i)
}

// Bytes returns the memory of a Uint8Array or Buffer, not a copy. Another goroutine
// must not use it, since the script goes on.
func (a Args) Bytes(i int) []byte {
	if object, ok := a.Value(i).(*goja.Object); ok && object.ExportType() == reflect.TypeFor[[]byte]() {
		return object.Export().([]byte)
	}
	a.refuse(i, "a Uint8Array")
	return nil
}

// Data is Bytes, but also takes a string, as UTF-8.
func (a Args) Data(i int) []byte {
	if goja.IsString(a.Value(i)) {
		return []byte(a.String(i))
	}
	return a.Bytes(i)
}

func (a Args) refuse(i int, expected string) {
	a.host.Throw(&Error{"TypeError", "ERR_INVALID_ARG_TYPE", fmt.Sprintf("Argument %d must be %s", i, expected)})
}

// opaque shows a script nothing of what it holds. It is a dynamic object, since that takes
// a quarter of the memory of one that goja reflects on.
type opaque[T any] struct {
	noProperties
	value T
}

type noProperties struct{}

func (noProperties) Get(string) goja.Value       { return nil }
func (noProperties) Set(string, goja.Value) bool { return false }
func (noProperties) Has(string) bool             { return false }
func (noProperties) Delete(string) bool          { return true }
func (noProperties) Keys() []string              { return nil }

// Wrap returns a value that stands for a Go object, and that only [Unwrap] can open.
func Wrap[T any](h *Host, value T) goja.Value { return h.VM.NewDynamicObject(&opaque[T]{value: value}) }

// Unwrap returns the Go object for which argument i stands.
func Unwrap[T any](a Args, i int) T {
	object, ok := a.Value(i).(*goja.Object)
	if !ok || object.ExportType() != reflect.TypeFor[*opaque[T]]() {
		a.refuse(i, "a handle of the right kind")
	}
	return object.Export().(*opaque[T]).value
}
