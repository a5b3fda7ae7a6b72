package nodeish

// A Local is a variable of which each runtime has its own, so that a module can
// share a pool or a cache among all that it runs on one loop, with no lock.
// Declare it at package level, and do not copy it.
type Local[T any] struct {
	_ byte // A Local is known by its address, which an empty struct may share.
}

// Get returns rt's T, which is zero at first. Once the runtime is closed, each call
// returns a new one.
func (l *Local[T]) Get(rt *Runtime) *T {
	if rt.Closed() {
		return new(T)
	}
	value, ok := rt.locals[l].(*T)
	if !ok {
		value = new(T)
		rt.locals[l] = value
	}
	return value
}
