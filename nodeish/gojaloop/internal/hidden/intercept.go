package hidden

import (
	"reflect"

	"github.com/dop251/goja"
)

// Call is the body of a function that is written in Go.
type Call = func(goja.FunctionCall) goja.Value

// Construct is the body of such a function when it is called with new.
type Construct = func(args []goja.Value, newTarget *goja.Object) *goja.Object

// Intercept puts wrap's result in place of the body of one of goja's own functions. The
// object stays the same, because goja's fast paths and species checks go by its identity.
func Intercept[Body Call | Construct](function *goja.Object, wrap func(Body) Body) {
	name := "f"
	if reflect.TypeFor[Body]() == reflect.TypeFor[Construct]() {
		name = "construct"
	}
	if v := field(inside(function), name); v.CanAddr() && v.Type() == reflect.TypeFor[Body]() && !v.IsNil() {
		body := (*Body)(v.Addr().UnsafePointer())
		*body = wrap(*body)
	}
}
