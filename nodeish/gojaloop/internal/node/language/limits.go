package language

import (
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/hidden"
)

// Go ends the whole process when an allocation fails or a goroutine's stack is full. So
// goja's own functions get limits that turn an absurd size or depth into a RangeError.
const (
	maxBytes        = 1 << 32    // buffer.kMaxLength
	maxStringLength = 1<<29 - 24 // as in V8
	maxBigIntBits   = 1 << 30    // as in V8
	maxItems        = 1 << 27    // about V8's longest array without holes
	maxArguments    = 1 << 24
	maxNesting      = 5_000   // about what V8's stack holds
	maxJSONNesting  = 100_000 // V8 has none
)

const overflowMessage = "Maximum call stack size exceeded"

var itemSizes = map[string]float64{
	"Int8Array": 1, "Uint8Array": 1, "Uint8ClampedArray": 1, "Int16Array": 2, "Uint16Array": 2, "Float16Array": 2,
	"Int32Array": 4, "Uint32Array": 4, "Float32Array": 4, "Float64Array": 8, "BigInt64Array": 8, "BigUint64Array": 8,
}

type limits struct {
	vm         *goja.Runtime
	rangeError goja.Value
	nesting    int // calls of the functions that can reach themselves with no script between
}

func installLimits(vm *goja.Runtime) {
	l := &limits{vm: vm, rangeError: vm.Get("RangeError")}
	l.limitBytes()
	l.limitStrings()
	l.limitBigInts()
	l.limitLists()
	l.limitDepth()
}

func (l *limits) refuseIf(excessive bool, message string) {
	if excessive {
		thrown, err := l.vm.New(l.rangeError, l.vm.ToValue(message))
		must(err)
		panic(thrown)
	}
}

// find follows names from the global object.
func (l *limits) find(names ...string) *goja.Object {
	object := l.vm.GlobalObject()
	for _, name := range names {
		object = object.Get(name).ToObject(l.vm)
	}
	return object
}

// before makes function run check first, which may put converted values in place of the call's.
func before(function *goja.Object, check func(goja.FunctionCall) goja.FunctionCall) {
	hidden.Intercept(function, func(body hidden.Call) hidden.Call {
		return func(call goja.FunctionCall) goja.Value { return body(check(call)) }
	})
}

// firstAsNumber converts an object in the first argument, so that its valueOf runs only once.
func firstAsNumber(args []goja.Value) (converted []goja.Value, number float64) {
	if len(args) == 0 {
		return args, 0
	}
	if _, ok := args[0].(*goja.Object); ok {
		args = slices.Concat([]goja.Value{args[0].ToNumber()}, args[1:])
	}
	return args, args[0].ToFloat()
}

// lengthOf returns the length of an object that is like an array, or 0.
func lengthOf(value goja.Value) float64 {
	if object, ok := value.(*goja.Object); ok {
		if length := object.Get("length"); goja.IsNumber(length) || goja.IsString(length) {
			return length.ToFloat()
		}
	}
	return 0
}

func (l *limits) limitBytes() {
	const message = "Array buffer allocation failed"
	sized := func(args []goja.Value) []goja.Value {
		args, size := firstAsNumber(args)
		l.refuseIf(size > maxBytes, message)
		return args
	}
	hidden.Intercept(l.find("ArrayBuffer"), func(body hidden.Construct) hidden.Construct {
		return func(args []goja.Value, newTarget *goja.Object) *goja.Object { return body(sized(args), newTarget) }
	})
	for _, name := range []string{"transfer", "transferToFixedLength"} {
		before(l.find("ArrayBuffer", "prototype", name), func(call goja.FunctionCall) goja.FunctionCall {
			return goja.FunctionCall{This: call.This, Arguments: sized(call.Arguments)}
		})
	}
	for name, itemSize := range itemSizes {
		hidden.Intercept(l.find(name), func(body hidden.Construct) hidden.Construct {
			return func(args []goja.Value, newTarget *goja.Object) *goja.Object {
				l.refuseIf(len(args) > 0 && args[0] != nil && itemsFor(args[0])*itemSize > maxBytes, message)
				return body(args, newTarget)
			}
		})
	}
}

// itemsFor returns how many items a typed array that is made from source allocates.
func itemsFor(source goja.Value) float64 {
	if _, ok := source.(*goja.Object); ok {
		return lengthOf(source)
	}
	return source.ToFloat()
}

func (l *limits) limitStrings() {
	for name, resultLength := range map[string]func(text goja.String, number float64) float64{
		"repeat":   func(text goja.String, count float64) float64 { return float64(text.Length()) * count },
		"padStart": func(_ goja.String, length float64) float64 { return length },
		"padEnd":   func(_ goja.String, length float64) float64 { return length },
	} {
		before(l.find("String", "prototype", name), func(call goja.FunctionCall) goja.FunctionCall {
			if goja.IsUndefined(call.This) || goja.IsNull(call.This) {
				return call
			}
			text := l.stringOf(call.This)
			args, number := firstAsNumber(call.Arguments)
			l.refuseIf(resultLength(text, number) > maxStringLength, "Invalid string length")
			return goja.FunctionCall{This: text, Arguments: args}
		})
	}
}

func (l *limits) stringOf(value goja.Value) goja.String {
	if text, ok := value.(goja.String); ok {
		return text
	}
	primitive := value.ToString() // goja leaves a number or the like as it is
	if text, ok := primitive.(goja.String); ok {
		return text
	}
	if _, ok := primitive.(*goja.Symbol); ok {
		panic(l.vm.NewTypeError("Cannot convert a Symbol value to a string"))
	}
	return l.vm.ToValue(primitive.String()).(goja.String)
}

func (l *limits) limitBigInts() {
	for _, name := range []string{"asIntN", "asUintN"} {
		before(l.find("BigInt", name), func(call goja.FunctionCall) goja.FunctionCall {
			args, bits := firstAsNumber(call.Arguments)
			l.refuseIf(bits > maxBigIntBits, "Maximum BigInt size exceeded")
			return goja.FunctionCall{This: call.This, Arguments: args}
		})
	}
}

func (l *limits) limitLists() {
	for _, function := range []*goja.Object{l.find("Function", "prototype", "apply"), l.find("Reflect", "construct")} {
		before(function, func(call goja.FunctionCall) goja.FunctionCall {
			l.refuseIf(lengthOf(call.Argument(1)) > maxArguments, overflowMessage)
			return call
		})
	}
	before(l.find("Reflect", "apply"), func(call goja.FunctionCall) goja.FunctionCall {
		l.refuseIf(lengthOf(call.Argument(2)) > maxArguments, overflowMessage)
		return call
	})
	before(l.find("Array", "from"), func(call goja.FunctionCall) goja.FunctionCall {
		l.refuseIf(lengthOf(call.Argument(0)) > maxItems, "Invalid array length")
		return call
	})
	before(l.find("Array", "prototype", "fill"), func(call goja.FunctionCall) goja.FunctionCall {
		l.refuseIf(len(call.Arguments) < 2 && lengthOf(call.This) > maxItems, "Invalid array length")
		return call
	})
	before(l.find("Array", "prototype", "join"), func(call goja.FunctionCall) goja.FunctionCall {
		l.refuseIf(lengthOf(call.This) > maxStringLength, "Invalid string length")
		return call
	})
}

func (l *limits) limitDepth() {
	for _, function := range []*goja.Object{
		l.find("Array", "prototype", "join"), l.find("Array", "prototype", "toLocaleString"),
		l.find("Error", "prototype", "toString"), l.find("RegExp", "prototype", "toString"),
	} {
		hidden.Intercept(function, func(body hidden.Call) hidden.Call {
			return func(call goja.FunctionCall) goja.Value {
				l.refuseIf(l.nesting >= maxNesting, overflowMessage)
				l.nesting++
				defer func() { l.nesting-- }()
				return body(call)
			}
		})
	}
	before(l.find("Array", "prototype", "flat"), func(call goja.FunctionCall) goja.FunctionCall {
		args, depth := firstAsNumber(call.Arguments)
		l.refuseIf(depth > maxNesting && nestsDeeper(call.This, maxNesting), overflowMessage)
		return goja.FunctionCall{This: call.This, Arguments: args}
	})
	before(l.find("JSON", "parse"), func(call goja.FunctionCall) goja.FunctionCall {
		text := l.stringOf(call.Argument(0))
		l.refuseIf(text.Length() > maxJSONNesting && jsonNestsDeeper(text, maxJSONNesting), overflowMessage)
		return goja.FunctionCall{This: call.This, Arguments: []goja.Value{text, call.Argument(1)}}
	})
}

// nestsDeeper reports whether value holds more levels of arrays, as one that holds itself does.
func nestsDeeper(value goja.Value, levels int) bool {
	array, ok := value.(*goja.Object)
	if !ok || array.ClassName() != "Array" {
		return false
	}
	for i := range int(lengthOf(array)) {
		if levels == 0 || nestsDeeper(array.Get(strconv.Itoa(i)), levels-1) {
			return true
		}
	}
	return false
}

func jsonNestsDeeper(text goja.String, levels int) bool {
	quoted := false
	for i, length := 0, text.Length(); i < length && levels >= 0; i++ {
		switch c := text.CharAt(i); {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			i++
		case quoted:
		case c == '[' || c == '{':
			levels--
		case c == ']' || c == '}':
			levels++
		}
	}
	return levels < 0
}
