package nodehttp

import (
	"errors"

	"github.com/uvgo-dev/uvgo/nodeish"
)

var errNilListener = errors.New("nodehttp: the listener is nil")

// A requestEvent is an event whose listeners get a request and one more value.
type requestEvent[T any] struct{ nodeish.Event[withRequest[T]] }

type withRequest[T any] struct {
	req   *Request
	value T
}

func (e *requestEvent[T]) on(rt *nodeish.Runtime, f func(*Request, T)) (remove func()) {
	if f == nil {
		panic(errNilListener)
	}
	return e.On(rt, func(w withRequest[T]) { f(w.req, w.value) })
}

func (e *requestEvent[T]) emit(req *Request, value T) { e.Emit(withRequest[T]{req, value}) }
