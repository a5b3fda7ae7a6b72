package nodeish

import "errors"

// Void is the result of a promise that has none.
type Void = struct{}

// A Promise is a result that may not be known yet: a value or an error. Its
// handlers always run as microtasks, in the order attached. A rejection that has
// no handler by the end of the checkpoint is reported; see
// [Runtime.OnUnhandledRejection]. A pending promise does not keep the loop alive.
type Promise[T any] struct {
	promiseState
	value T
}

// promiseState is the part of a promise that does not depend on its type.
type promiseState struct {
	*promiseRest
	first   task // most promises have just one reaction
	settled bool
	handled bool
}

// promiseRest holds the runtime, and the fields that most promises never need. Those
// promises share one empty promiseRest, because a promise's cost is mostly its size.
type promiseRest struct {
	rt        *Runtime
	err       error
	reactions []task // after the first
	site      string
	report    *RejectionError
}

var (
	errNilReason  = errors.New("nodeish: a promise was rejected with a nil error")
	errNilPromise = errors.New("nodeish: the promise is nil or was not made by a runtime")
	errCycle      = errors.New("nodeish: a promise was resolved with itself")
)

// NewPromise returns a pending promise and the functions that settle it
// (Promise.withResolvers). The first call of either counts. They belong to the
// loop like everything else: another goroutine calls them through [Runtime.Post].
func NewPromise[T any](rt *Runtime) (p *Promise[T], resolve func(T), reject func(error)) {
	p = newPromise[T](rt)
	resolve = func(value T) {
		if rt.core.Owned() {
			p.settle(value, nil)
		}
	}
	reject = func(err error) {
		if rt.core.Owned() {
			p.reject(err)
		}
	}
	return p, resolve, reject
}

// Resolved returns a promise that is fulfilled with value (Promise.resolve).
func Resolved[T any](rt *Runtime, value T) *Promise[T] {
	p := newPromise[T](rt)
	p.value, p.settled = value, true
	return p
}

// Rejected returns a promise that is rejected with err (Promise.reject). A nil
// err is replaced by an error that says so.
func Rejected[T any](rt *Runtime, err error) *Promise[T] {
	p := newPromise[T](rt)
	p.reject(err)
	return p
}

func newPromise[T any](rt *Runtime) *Promise[T] {
	rt.core.Owned()
	p := &Promise[T]{}
	p.init(rt)
	return p
}

// init is where every promise is made.
func (s *promiseState) init(rt *Runtime) {
	s.promiseRest = &rt.emptyRest
	if rt.debug {
		s.ownRest().site = rt.core.Site()
	}
}

// ownRest returns a promiseRest that belongs to this promise alone. Every write to those
// fields must go through it.
func (s *promiseState) ownRest() *promiseRest {
	if s.promiseRest == &s.rt.emptyRest {
		s.promiseRest = &promiseRest{rt: s.rt}
	}
	return s.promiseRest
}

// reason is nil unless the promise is rejected.
func (s *promiseState) reason() error { return s.err }

// runtime returns p's runtime, and panics for a nil or zero promise. Every method calls
// it first.
func (p *Promise[T]) runtime() *Runtime {
	if p == nil || p.promiseRest == nil {
		panic(errNilPromise)
	}
	return p.rt
}

// checkBelongs returns why p cannot be combined with the promises of rt.
func (p *Promise[T]) checkBelongs(rt *Runtime) error {
	switch {
	case p == nil || p.promiseRest == nil:
		return errNilPromise
	case p.rt != rt:
		return errors.New("nodeish: the promise belongs to another runtime")
	}
	return nil
}

func (p *Promise[T]) reject(err error) {
	if err == nil {
		err = errNilReason
	}
	var zero T
	p.settle(zero, err)
}

// settle rejects p if err is not nil and fulfils it otherwise, unless it has
// settled already.
func (p *Promise[T]) settle(value T, err error) {
	if p.settled {
		return
	}
	p.settled = true
	if err == nil {
		p.value = value
	} else {
		p.ownRest().err = err
		if rt := p.rt; !p.handled && rt.core.Owned() {
			rt.rejections.pending = append(rt.rejections.pending, rejection{&p.promiseState, p, rt.core.Current})
		}
	}
	if p.first.job != nil {
		p.queueReactions()
	}
}

func (s *promiseState) queueReactions() {
	queue := &s.rt.microtasks
	queue.push(s.first)
	s.first = task{}
	if s.reactions != nil {
		for _, reaction := range s.reactions {
			queue.push(reaction)
		}
		s.ownRest().reactions = nil
	}
}

// react runs j as a microtask once the promise has settled.
func (s *promiseState) react(j job) {
	s.markHandled()
	switch t := s.rt.newTask(queueMicrotask, j); {
	case s.settled:
		s.rt.microtasks.push(t)
	case s.first.job == nil:
		s.first = t
	default:
		s.ownRest().reactions = append(s.reactions, t)
	}
}

func (s *promiseState) markHandled() {
	if !s.handled && s.reason() != nil {
		s.rt.rejections.noteHandled(s)
	}
	s.handled = true
}

// OnSettled is the callback style: once p has settled, it runs f as a tick, as
// util.callbackify does. It handles a rejection, and a panic in f is uncaught.
func (p *Promise[T]) OnSettled(f func(T, error)) {
	if p.runtime().accepts("OnSettled", f == nil) {
		p.react(&callbackJob[T]{source: p, f: f})
	}
}

type callbackJob[T any] struct {
	source *Promise[T]
	f      func(T, error)
	isTick bool
}

func (j *callbackJob[T]) run() {
	if j.isTick {
		j.f(j.source.value, j.source.reason())
		return
	}
	j.isTick = true
	if rt := j.source.rt; !rt.ending.exiting {
		rt.ticks.push(rt.newTask(queueTick, j))
	}
}
