package nodefs

import (
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// request makes a promise of one pool request. discard, unless it is nil, gets a
// result that came after the promise had been cancelled.
func request[T any](rt *nodeish.Runtime, discard func(T), start func(done func(T, error)) (uv.Request, error)) *nodeish.Promise[T] {
	op := nodeish.NewOperation[T](rt)
	if op.Pending() {
		req, err := start(func(value T, err error) {
			if !op.Settle(value, err) && err == nil && discard != nil {
				discard(value)
			}
		})
		if err != nil {
			var zero T
			op.Settle(zero, err)
		}
		if rt.Context() != rt.RootScope().Context() { // the root context ends only with the runtime
			op.OnCancel(func() { req.Cancel() })
		}
	}
	return op.Promise()
}

// query is a request about a path, whose result needs no disposal.
func query[T any](rt *nodeish.Runtime, path string, start func(*uv.Loop, string, func(T, error)) (uv.Request, error)) *nodeish.Promise[T] {
	return request(rt, nil, func(done func(T, error)) (uv.Request, error) { return start(rt.Loop(), path, done) })
}

// action is a request with no result.
func action(rt *nodeish.Runtime, start func(done func(error)) (uv.Request, error)) *nodeish.Promise[nodeish.Void] {
	return request(rt, nil, func(done func(nodeish.Void, error)) (uv.Request, error) {
		return start(func(err error) { done(nodeish.Void{}, err) })
	})
}

// closeFile calls done exactly once, even if the file refuses.
func closeFile(file *uv.File, done func(error)) {
	if err := file.Close(done); err != nil {
		done(err)
	}
}
