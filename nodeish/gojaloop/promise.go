package gojaloop

import (
	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// ToPromise returns a JavaScript promise that settles as p does. The value is
// converted by goja's ToValue. An error becomes a GoError, unless it holds a value
// that JavaScript threw.
func ToPromise[T any](l *Loop, p *nodeish.Promise[T]) *goja.Promise {
	promise, resolve, reject := l.VM().NewPromise()
	p.OnSettled(func(value T, err error) {
		if err == nil {
			l.result(nil, resolve(value))
		} else if thrown, ok := thrownValue(err); ok {
			l.result(nil, reject(thrown))
		} else {
			l.result(nil, reject(l.vm.NewGoError(err)))
		}
	})
	return promise
}

// FromPromise returns a promise for what "await value" gives in JavaScript. It is
// rejected with an [*Error].
func FromPromise(l *Loop, value goja.Value) *nodeish.Promise[goja.Value] {
	promise, resolve, reject := nodeish.NewPromise[goja.Value](l.rt)
	l.callHook("settle", value, l.vm.ToValue(resolve), l.vm.ToValue(func(reason goja.Value) {
		reject(l.translate(l.vm.Try(func() { panic(reason) })))
	}))
	return promise
}
