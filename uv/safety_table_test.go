package uv_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func randomScript(seed uint64, length int) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	script := make([]byte, length)
	for i := range script {
		script[i] = byte(random.Uint32())
	}
	return script
}

// sampled thins a long series out on Windows, where the suite usually runs under
// Wine, at a twentieth of the speed. The long tests take all of it.
func sampled(n int) bool { return runtime.GOOS != "windows" || uvtest.Full() || n%8 == 0 }

// stateType builds s once, to learn its type.
func stateType(t *testing.T, s rigState) (of reflect.Type) {
	withRig(t, true, func(r *rig) { of = reflect.TypeOf(s.build(r)) })
	return of
}

func forEachState(t *testing.T, test func(*testing.T, rigState)) {
	for _, s := range rigStates() {
		t.Run(s.name, func(t *testing.T) { test(t, s) })
	}
}

// resourceTypes lists what the functions take, return or give to a callback.
func resourceTypes() (found []reflect.Type) {
	var search func(f reflect.Type)
	search = func(f reflect.Type) {
		for _, t := range slices.Concat(slices.Collect(f.Ins()), slices.Collect(f.Outs())) {
			if t.Kind() == reflect.Func {
				search(t)
			} else if isResource(t) && !slices.Contains(found, t) {
				found = append(found, t)
			}
		}
	}
	for _, f := range loopFunctions {
		search(reflect.TypeOf(f))
	}
	return found
}

func TestSafetyTableIsComplete(t *testing.T) {
	var listed, declared []string
	for _, d := range declarations() {
		if d.takesLoop {
			declared = append(declared, d.name)
		}
	}
	covered := []reflect.Type{reflect.TypeFor[*uv.TTY]()} // its states need a system with a terminal to offer
	for _, s := range rigStates() {
		covered = append(covered, stateType(t, s))
	}
	for _, resource := range resourceTypes() {
		assert.True(t, slices.Contains(covered, resource), "rigStates lacks a %v", resource)
	}
	for i := range loopFunctions {
		d, _ := loopFunction(i)
		listed = append(listed, d.name)
	}
	assert.ElementsMatch(t, declared, listed, "loopFunctions")
}

// Each method is called first with ordinary arguments or with zero ones, nil
// callbacks among them, and then again and again with others.
func TestEveryMethodInEveryState(t *testing.T) {
	forEachState(t, func(t *testing.T, s rigState) {
		for method := range stateType(t, s).NumMethod() {
			if !sampled(method + len(s.name)) {
				continue
			}
			for _, zero := range []bool{false, true} {
				withRig(t, zero, func(r *rig) {
					o := s.build(r)
					d, f := r.method(o, method)
					if zero && f.Type().NumIn() == 0 {
						return
					}
					r.zeroArguments = zero
					c := r.callMethod(o, method)
					if zero && slices.Contains(d.params, "f") {
						assert.Error(t, c.err, "%s with a nil callback", c.name)
					}
					r.zeroArguments, r.script = false, randomScript(uint64(method), 64)
					for range 3 {
						r.turn()
						r.callMethod(o, method)
					}
				})
			}
		}
	})
}

// closeObject reports false if o has no Close.
func (r *rig) closeObject(o any) bool {
	method, ok := reflect.TypeOf(o).MethodByName("Close")
	if ok {
		assert.NoError(r.t, r.callMethod(o, method.Index).err)
	}
	return ok
}

func TestEveryMethodAfterTheEnd(t *testing.T) {
	// Each ending returns the object to call, or nil if it does not apply.
	endings := map[string]func(r *rig, o any) any{
		"closing": func(r *rig, o any) any {
			if !r.closeObject(o) {
				return nil
			}
			return o
		},
		"closed": func(r *rig, o any) any {
			r.closeEverything()
			return o
		},
		"loop closed": func(r *rig, o any) any {
			r.closeLoop()
			return o
		},
		"zero value": func(_ *rig, o any) any {
			if t := reflect.TypeOf(o); t.Kind() == reflect.Pointer {
				return reflect.New(t.Elem()).Interface()
			}
			return reflect.Zero(reflect.TypeOf(o)).Interface()
		},
		"copy": func(_ *rig, o any) any {
			if reflect.TypeOf(o).Kind() != reflect.Pointer {
				return nil
			}
			copied := reflect.New(reflect.TypeOf(o).Elem())
			copied.Elem().Set(reflect.ValueOf(o).Elem())
			return copied.Interface()
		},
	}
	forEachState(t, func(t *testing.T, s rigState) {
		for name, end := range endings {
			if name != "closing" && !sampled(len(name)+len(s.name)) {
				continue
			}
			withRig(t, false, func(r *rig) {
				o := s.build(r)
				if o == any(r.loop) && name == "closed" {
					return
				} else if _, needsNoLoop := o.(*uv.Descriptor); needsNoLoop {
					_ = r.closeObject(o)
					name = "closed " + name
				} else if o = end(r, o); o == nil {
					return
				}
				for method := range reflect.TypeOf(o).NumMethod() {
					d, f := r.method(o, method)
					c := r.callMethod(o, method)
					if returnsError(f) && !strings.HasPrefix(d.name, "Loop.Close") && d.name != "Descriptor.SyscallConn" {
						assert.ErrorIs(t, c.err, uv.ErrClosed, "%s: %s", name, c.name)
					}
					r.zeroArguments = true
					r.callMethod(o, method)
					r.zeroArguments = false
				}
			})
		}
	})
}

func returnsError(f reflect.Value) bool {
	return slices.Contains(slices.Collect(f.Type().Outs()), reflect.TypeFor[error]())
}

// assertToldToPost calls f on a second goroutine, while the loop is idle and
// again while it is running.
func (r *rig) assertToldToPost(d declaration, f reflect.Value, args []reflect.Value) {
	try := func() {
		outcome := make(chan any)
		go func() {
			defer func() { outcome <- recover() }()
			invoke(f, args)
		}()
		assert.Contains(r.t, fmt.Sprint(<-outcome), "Post", "%s from a second goroutine", d.name)
	}
	try()
	r.must(r.loop.Post(try))
	r.turn()
}

func TestEveryMethodFromASecondGoroutine(t *testing.T) {
	forEachState(t, func(t *testing.T, s rigState) {
		withRig(t, true, func(r *rig) {
			o := s.build(r)
			_, needsNoLoop := o.(*uv.Descriptor)
			for method := range reflect.TypeOf(o).NumMethod() {
				d, f := r.method(o, method)
				args := r.arguments(d, f, o)
				if !d.anyGoroutine && !needsNoLoop {
					r.assertToldToPost(d, f, args)
					continue
				}
				returned := make(chan struct{})
				go func() {
					defer close(returned)
					assert.NotPanics(t, func() { r.call(d, f, o, args) }, d.name)
				}()
				<-returned
			}
		})
	})
}

func TestEveryFunctionOnEveryLoop(t *testing.T) {
	for i := range loopFunctions {
		d, f := loopFunction(i)
		t.Run(d.name, func(t *testing.T) {
			withRig(t, i%2 == 0, func(r *rig) {
				uvtest.Must(rigUDP(r).LocalAddr()) // something to adopt
				r.callFunction(i, r.loop)
				r.assertToldToPost(d, f, r.arguments(d, f, nil))
				assert.ErrorIs(t, r.callFunction(i, nil).err, uv.EINVAL, "a nil loop")
				assert.ErrorIs(t, r.callFunction(i, new(uv.Loop)).err, uv.ErrClosed, "a zero loop")

				r.zeroArguments = true
				if c := r.callFunction(i, r.loop); slices.Contains(d.params, "f") {
					assert.Error(t, c.err, "a nil callback")
				}
				r.zeroArguments, r.script = false, randomScript(uint64(i), 200)
				for range 10 {
					r.callFunction(i, r.loop)
					r.turn()
				}
			})
			withRig(t, false, func(r *rig) {
				refused := func() { assert.ErrorIs(t, r.callFunction(i, r.loop).err, uv.ErrClosed) }
				made(r, uv.NewTimer).Close(refused) // it runs while the loop is closing
				r.closeLoop()
				refused()
			})
		})
	}
}
