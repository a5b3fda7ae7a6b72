package nodeish

import "github.com/uvgo-dev/uvgo/internal/loopcore"

// A link is a derived promise and the job that settles it, in one allocation.
type link[T, U, F any] struct {
	result Promise[U]
	source *Promise[T]
	f      F
}

// attach makes j, which embeds l, a reaction of source.
func (l *link[T, U, F]) attach(call string, j job, source *Promise[T], f F, isNil bool) *Promise[U] {
	rt := source.runtime()
	open := rt.accepts(call, isNil)
	l.source, l.f = source, f
	l.result.init(rt)
	if open {
		source.react(j)
	}
	return &l.result
}

// take empties l, so that a promise does not keep the chain before it alive.
func (l *link[T, U, F]) take() (*Promise[T], F) {
	source, f := l.source, l.f
	var none F
	l.source, l.f = nil, none
	return source, f
}

// rejectOnPanic turns a panic into p's rejection. It must be deferred.
func (p *Promise[T]) rejectOnPanic() {
	if value := recover(); value != nil {
		p.reject((*PanicError)(loopcore.Recovered(value)))
	}
}

// Then returns a promise for the result of f, which is called with p's value. If
// p is rejected, f is skipped and the reason passes on. An error or panic from f
// rejects the result.
func Then[T, U any](p *Promise[T], f func(T) (U, error)) *Promise[U] {
	j := &thenJob[T, U]{}
	return j.attach("Then", j, p, f, f == nil)
}

type thenJob[T, U any] struct {
	link[T, U, func(T) (U, error)]
}

func (j *thenJob[T, U]) run() {
	source, f := j.take()
	if source.reason() != nil {
		j.result.reject(source.reason())
		return
	}
	defer j.result.rejectOnPanic()
	j.result.settle(f(source.value))
}

// ThenPromise is [Then] for a function that returns a promise: the result settles
// as that one does. As in JavaScript, this takes two more microtasks.
func ThenPromise[T, U any](p *Promise[T], f func(T) *Promise[U]) *Promise[U] {
	j := &thenPromiseJob[T, U]{}
	return j.attach("ThenPromise", j, p, f, f == nil)
}

type thenPromiseJob[T, U any] struct {
	link[T, U, func(T) *Promise[U]]
	inner     *Promise[U]
	following bool
}

func (j *thenPromiseJob[T, U]) run() {
	switch {
	case j.inner == nil:
		j.callHandler()
	case !j.following:
		j.following = true
		j.inner.react(j)
	default:
		j.result.settle(j.inner.value, j.inner.reason())
		j.inner = nil
	}
}

func (j *thenPromiseJob[T, U]) callHandler() {
	source, f := j.take()
	if source.reason() != nil {
		j.result.reject(source.reason())
		return
	}
	defer j.result.rejectOnPanic()
	rt, inner := source.rt, f(source.value)
	switch err := inner.checkBelongs(rt); {
	case err != nil:
		j.result.reject(err)
	case inner == &j.result:
		j.result.reject(errCycle)
	default:
		j.inner = inner
		rt.microtasks.push(rt.newTask(queueMicrotask, j))
	}
}

// Catch returns a promise for the result of f, which is called with p's reason.
// If p is fulfilled, f is skipped and the value passes on.
func (p *Promise[T]) Catch(f func(error) (T, error)) *Promise[T] {
	j := &catchJob[T]{}
	return j.attach("Catch", j, p, f, f == nil)
}

type catchJob[T any] struct {
	link[T, T, func(error) (T, error)]
}

func (j *catchJob[T]) run() {
	source, f := j.take()
	if source.reason() == nil {
		j.result.settle(source.value, nil)
		return
	}
	defer j.result.rejectOnPanic()
	j.result.settle(f(source.reason()))
}

// Finally calls f once p has settled, and returns a promise that then settles as
// p did, unless f panics.
func (p *Promise[T]) Finally(f func()) *Promise[T] {
	j := &finallyJob[T]{}
	return j.attach("Finally", j, p, f, f == nil)
}

type finallyJob[T any] struct {
	link[T, T, func()]
	step uint8
}

// run takes three microtasks, because JavaScript's finally passes the outcome on
// through a promise of its own.
func (j *finallyJob[T]) run() {
	defer j.result.rejectOnPanic()
	switch j.step++; j.step {
	case 1:
		j.f()
	case 3:
		source, _ := j.take()
		j.result.settle(source.value, source.reason())
		return
	}
	rt := j.result.rt
	rt.microtasks.push(rt.newTask(queueMicrotask, j))
}
