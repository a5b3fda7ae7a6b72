package gojaloop

import (
	"reflect"

	"github.com/dop251/goja"
)

// promiseState returns a promise's state and result, or null for another object.
func (l *Loop) promiseState(object *goja.Object) goja.Value {
	if object.ExportType() != reflect.TypeFor[*goja.Promise]() {
		return goja.Null()
	}
	p := object.Export().(*goja.Promise)
	switch p.State() {
	case goja.PromiseStateFulfilled:
		return l.vm.NewArray("fulfilled", p.Result())
	case goja.PromiseStateRejected:
		return l.vm.NewArray("rejected", p.Result())
	default:
		return l.vm.NewArray("pending")
	}
}

// proxyTarget looks through proxies, so that printing one springs no trap. It
// returns null for a revoked one.
func proxyTarget(object *goja.Object) goja.Value {
	for object.ExportType() == reflect.TypeFor[goja.Proxy]() {
		if object = object.Export().(goja.Proxy).Target(); object == nil {
			return goja.Null()
		}
	}
	return object
}
