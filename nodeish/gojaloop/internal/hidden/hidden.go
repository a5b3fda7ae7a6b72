// Package hidden reads what goja knows of an object and does not export. It runs no script,
// and only [Intercept] changes anything. It goes by the names of goja's own types and fields, so an
// answer gets poorer if goja renames one; the tests of util and language show that.
package hidden

import (
	"reflect"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// field follows names through pointers and interfaces. The result is invalid if one is missing.
func field(v reflect.Value, names ...string) reflect.Value {
	for _, name := range names {
		if v = target(v); v.Kind() != reflect.Struct {
			return reflect.Value{}
		}
		v = v.FieldByName(name)
	}
	return v
}

// target is what v points at, or invalid for nil.
func target(v reflect.Value) reflect.Value {
	for v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	return v
}

// valueIn returns the script's value in an unexported field, or nil.
func valueIn(v reflect.Value) goja.Value {
	if !v.CanAddr() {
		return nil
	}
	value, _ := reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem().Interface().(goja.Value)
	return value
}

var selfField, _ = reflect.TypeFor[goja.Object]().FieldByName("self")

// inside returns the struct that implements object.
func inside(object *goja.Object) reflect.Value {
	return target(reflect.ValueOf(object).Elem().FieldByIndex(selfField.Index))
}

var kinds = map[string]string{
	"arrayObject": "Array", "sparseArrayObject": "Array", "argumentsObject": "Arguments", "errorObject": "Error",
	"mapObject": "Map", "setObject": "Set", "weakMapObject": "WeakMap", "weakSetObject": "WeakSet",
	"mapIterObject": "MapIterator", "setIterObject": "SetIterator", "generatorObject": "Generator",
	"dateObject": "Date", "regexpObject": "RegExp", "Promise": "Promise", "proxyObject": "Proxy", "stringObject": "String",
	"arrayBufferObject": "ArrayBuffer", "dataViewObject": "DataView", "typedArrayObject": "TypedArray",
	"classFuncObject": "Class", "generatorFuncObject": "GeneratorFunction", "generatorMethodFuncObject": "GeneratorFunction",
	"asyncFuncObject": "AsyncFunction", "asyncMethodFuncObject": "AsyncFunction", "asyncArrowFuncObject": "AsyncFunction",
}

// Kind names what object was made as, whatever its prototype and tag: "Map", "Class",
// "MapIterator", "Number" and so on, or else "Function" or "Object".
func Kind(object *goja.Object) string {
	self := inside(object)
	name := self.Type().Name()
	if kind, ok := kinds[name]; ok {
		return kind
	}
	if name == "primitiveValueObject" {
		boxed := valueIn(field(self, "pValue"))
		if _, ok := boxed.(*goja.Symbol); ok {
			return "Symbol"
		}
		if goja.IsBigInt(boxed) {
			return "BigInt"
		}
		return object.ClassName()
	}
	if class := object.ClassName(); class == "Arguments" || class == "Array" || class == "Function" {
		return class
	}
	return "Object"
}

// NamedKeys returns the own string keys of an array, typed array or boxed string that
// are no indices, in time that does not grow with its length.
func NamedKeys(object *goja.Object) (keys []string) {
	names := field(inside(object), "propNames")
	if names.Kind() != reflect.Slice {
		return nil
	}
	for i := range names.Len() {
		keys = append(keys, unistring.String(names.Index(i).String()).String())
	}
	return keys
}

// Remaining returns the keys and values that an iterator of a Map or Set has yet to
// visit, and whether it yields "keys", "values" or "entries".
func Remaining(iterator *goja.Object) (entries [][2]goja.Value, yields string) {
	self := inside(iterator)
	yields = "values"
	if kind := field(self, "kind"); kind.CanInt() {
		yields = map[int64]string{0: "keys", 1: "values", 2: "entries"}[kind.Int()]
	}
	entry := target(field(self, "iter", "cur"))
	for entry.IsValid() && valueIn(field(entry, "key")) == nil { // a deleted entry
		entry = target(field(entry, "iterPrev"))
	}
	next := field(self, "iter", "m", "iterFirst")
	if entry.IsValid() {
		next = field(entry, "iterNext")
	}
	for ; target(next).IsValid(); next = field(next, "iterNext") {
		entries = append(entries, [2]goja.Value{valueIn(field(next, "key")), valueIn(field(next, "value"))})
	}
	return entries, yields
}

// Runs reports whether frame is a call of function, or of another closure of the same code.
func Runs(frame *goja.StackFrame, function *goja.Object) bool {
	code, running := field(inside(function), "prg"), field(reflect.ValueOf(frame), "prg")
	return code.Kind() == reflect.Pointer && running.Kind() == reflect.Pointer && !code.IsNil() && code.Pointer() == running.Pointer()
}
