package uv_test

import (
	"reflect"
	"testing"

	"github.com/uvgo-dev/uvgo/uv"
)

// FuzzCalls makes any calls in any order, also from inside callbacks. The rig
// checks that each accepted request completes once, that no handle calls back
// after Close, and that the table ends empty with no descriptor left.
//
// Run a failing input with -v to see its calls.
func FuzzCalls(f *testing.F) {
	const seeds, longestScript = 100, 2000
	for seed := range uint64(seeds) {
		if sampled(int(seed)) {
			f.Add(randomScript(seed, 600))
		}
	}
	states := rigStates()
	f.Fuzz(func(t *testing.T, script []byte) {
		withRig(t, len(script)%2 == 0, func(r *rig) {
			r.script = script[:min(len(script), longestScript)]
			react := func() {
				for range oneOf(r, 0, 1, 1, 2, 4) {
					r.randomCall()
				}
				if r.choose(32) == 31 {
					panic(errScripted)
				}
			}
			for len(r.script) > 0 {
				r.react = react
				switch step := r.choose(16); {
				case r.loopClosed:
					r.script = r.script[:min(len(r.script), 10)]
					r.randomCall()
				case step < 2 && len(r.objects) < 200:
					r.react = nil // building may run the loop, and must not be disturbed
					s := oneOf(r, states...)
					if testing.Verbose() {
						t.Logf("build %s", s.name)
					}
					s.build(r)
				case step < 5:
					r.turn()
				default:
					r.randomCall()
				}
			}
			// Leave something for the callbacks that run during Close to do.
			r.script, r.react = script[:min(len(script), 50)], react
		})
	})
}

func (r *rig) randomCall() {
	var o any
	switch kind := r.choose(32); {
	case kind == 31:
		o = r.loop
	case kind >= 25 || len(r.objects) == 0:
		r.callFunction(r.choose(len(loopFunctions)), r.loop)
		return
	case kind >= 20:
		o = oneOf(r, r.objects...)
	default: // the newest objects, so that several calls meet on one
		o = r.objects[max(0, len(r.objects)-1-r.choose(4))]
	}
	if _, isLoop := o.(*uv.Loop); isLoop && r.choose(4) == 0 {
		r.turn() // refused in a callback
		return
	}
	r.callMethod(o, r.choose(reflect.TypeOf(o).NumMethod()))
}
