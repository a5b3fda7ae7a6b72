package nodeish

// A Result is the outcome of one promise given to [AllSettled].
type Result[T any] struct {
	Value T
	Err   error // nil if the promise was fulfilled
}

// All returns a promise for the values of all the promises, in the order given.
// It rejects as soon as one of them does (Promise.all).
func All[T any](rt *Runtime, promises ...*Promise[T]) *Promise[[]T] {
	result := newPromise[[]T](rt)
	values := make([]T, len(promises))
	combine(result, promises, func(i int, value T, err error) {
		if values[i] = value; err != nil {
			result.reject(err)
		}
	}, func() { result.settle(values, nil) })
	return result
}

// AllSettled returns a promise for the outcomes of all the promises, in the order
// given (Promise.allSettled).
func AllSettled[T any](rt *Runtime, promises ...*Promise[T]) *Promise[[]Result[T]] {
	result := newPromise[[]Result[T]](rt)
	outcomes := make([]Result[T], len(promises))
	combine(result, promises, func(i int, value T, err error) {
		outcomes[i] = Result[T]{value, err}
	}, func() { result.settle(outcomes, nil) })
	return result
}

// Race returns a promise that settles as the first of the promises to settle does
// (Promise.race). Given none, it stays pending.
func Race[T any](rt *Runtime, promises ...*Promise[T]) *Promise[T] {
	result := newPromise[T](rt)
	combine(result, promises, func(_ int, value T, err error) { result.settle(value, err) }, func() {})
	return result
}

// Any returns a promise for the first value among the promises. If there is none,
// it rejects with an [*AggregateError] (Promise.any).
func Any[T any](rt *Runtime, promises ...*Promise[T]) *Promise[T] {
	result := newPromise[T](rt)
	reasons := make([]error, len(promises))
	combine(result, promises, func(i int, value T, err error) {
		if reasons[i] = err; err == nil {
			result.settle(value, nil)
		}
	}, func() { result.reject(&AggregateError{reasons}) })
	return result
}

// combine calls each as the promises settle, and last after all of them. If a promise is
// nil or belongs to another runtime, it rejects result instead.
func combine[T, U any](result *Promise[U], promises []*Promise[T], each func(int, T, error), last func()) {
	if !result.rt.core.Owned() {
		return
	}
	for _, p := range promises {
		if err := p.checkBelongs(result.rt); err != nil {
			result.reject(err)
			return
		}
	}
	if len(promises) == 0 {
		last()
		return
	}
	shared := &combination[T]{each: each, last: last, remaining: len(promises)}
	jobs := make([]inputJob[T], len(promises))
	for i, p := range promises {
		jobs[i] = inputJob[T]{shared, p, i}
		p.react(&jobs[i])
	}
}

type combination[T any] struct {
	each      func(int, T, error)
	last      func()
	remaining int
}

type inputJob[T any] struct {
	*combination[T]
	input *Promise[T]
	index int
}

func (j *inputJob[T]) run() {
	j.each(j.index, j.input.value, j.input.reason())
	if j.remaining--; j.remaining == 0 {
		j.last()
	}
}
