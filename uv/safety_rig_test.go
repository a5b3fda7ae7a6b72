package uv_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/loopcore"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

// A rig calls package uv by reflection, and checks the promises that hold for
// every call. The table test and the fuzzer share it.
type rig struct {
	t    *testing.T
	loop *uv.Loop
	// script supplies each choice. Once it is used up every choice is the first,
	// which is the most ordinary.
	script []byte
	// react, if set, runs inside each callback.
	react func()
	// zeroArguments makes every argument but the loop a zero value.
	zeroArguments bool

	objects    []any // handles, files, requests: all that calls have produced
	calls      []*recordedCall
	cleanups   []func()
	dir        string
	loopClosed bool
	depth      int // callbacks in progress
}

type recordedCall struct {
	name     string
	returned bool
	err      error
	// owed is how often the completion callback must run; -1 allows 0 or 1.
	owed, completed int
}

// errScripted is the value of a panic that a callback was told to raise.
var errScripted = errors.New("scripted panic")

var warmUp sync.Once

// withRig runs body and then checks that nothing is left. If orderly, objects
// are closed one by one; otherwise that is left to the loop.
func withRig(t *testing.T, orderly bool, body func(*rig)) {
	// The first use of some features opens descriptors that last for good.
	warmUp.Do(func() {
		runRig(t, false, func(r *rig) {
			for _, s := range rigStates() {
				s.build(r)
			}
		})
	})
	before := openDescriptors()
	runRig(t, orderly, body)
	// A goroutine may still be reaping a child.
	for deadline := time.Now().Add(5 * time.Second); openDescriptors() > before; time.Sleep(time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "%d descriptors leaked", openDescriptors()-before)
	}
}

func runRig(t *testing.T, orderly bool, body func(*rig)) {
	r := &rig{t: t, loop: uvtest.Must(uv.NewLoop())}
	hang := time.AfterFunc(time.Minute, func() {
		debug.SetTraceback("all")
		last := "no call"
		if len(r.calls) > 0 {
			last = r.calls[len(r.calls)-1].name
		}
		panic(t.Name() + " hangs after " + last)
	})
	defer hang.Stop()
	defer func() {
		_ = r.loop.Close() // needed only if the test has failed
		for _, cleanup := range slices.Backward(r.cleanups) {
			cleanup()
		}
	}()
	body(r)
	if orderly && !r.loopClosed {
		r.closeEverything()
	}
	r.closeLoop()
	assert.Empty(t, loopcore.Of(r.loop).Driver.Resources())
	for _, c := range r.calls {
		if c.owed >= 0 {
			assert.Equal(t, c.owed, c.completed, "completions of %s, which returned %v", c.name, c.err)
		}
	}
}

// openDescriptors is zero where the system does not list them.
func openDescriptors() int {
	if runtime.GOOS != "linux" {
		return 0
	}
	return len(uvtest.Must(os.ReadDir("/proc/self/fd")))
}

func (r *rig) closeLoop() {
	r.surviveScriptedPanic(func() { assert.NoError(r.t, r.loop.Close()) })
	r.loopClosed = true
}

// closeEverything checks that the table empties without the loop's help.
func (r *rig) closeEverything() {
	r.react = nil
	for closed := 0; ; r.turn() {
		for ; closed < len(r.objects); closed++ {
			switch o := r.objects[closed].(type) {
			case uv.Handle:
				o.Close(nil)
			case interface{ Close(func(error)) error }:
				_ = o.Close(nil) // it may be closed already
			}
		}
		left := loopcore.Of(r.loop).Driver.Resources()
		if len(left) == 0 {
			return
		}
		require.True(r.t, slices.ContainsFunc(left, func(e loopcore.Resource) bool { return e.KeepsAlive }), "left in the table: %v", left)
		runtime.Gosched()
	}
}

// turn runs one iteration, if the loop can run.
func (r *rig) turn() {
	r.surviveScriptedPanic(func() { _, _ = r.loop.RunNoWait() })
}

func (r *rig) surviveScriptedPanic(f func()) {
	defer func() {
		if p := recover(); p != nil {
			if err, ok := p.(error); !ok || !errors.Is(err, errScripted) {
				panic(p)
			}
		}
	}()
	f()
}

func (r *rig) choose(n int) int {
	if len(r.script) == 0 {
		return 0
	}
	choice := int(r.script[0]) % n
	r.script = r.script[1:]
	return choice
}

func oneOf[T any](r *rig, options ...T) T { return options[r.choose(len(options))] }

// keep notes o if it is something that can be called or must be closed.
func (r *rig) keep(o any) {
	if v := reflect.ValueOf(o); !v.IsValid() || !isResource(v.Type()) || v.IsZero() || o == any(r.loop) || slices.Contains(r.objects, o) {
		return
	}
	r.objects = append(r.objects, o)
	switch o := o.(type) {
	case *uv.Process:
		if child, err := os.FindProcess(o.PID()); err == nil {
			r.cleanups = append(r.cleanups, func() { _, _ = child.Kill(), child.Release() })
		}
		for fd := range 5 {
			r.keep(o.Pipe(fd))
		}
	case io.Closer:
		r.cleanups = append(r.cleanups, func() { _ = o.Close() })
	}
}

// isResource reports whether t is one of package uv's types that is opened and must be
// closed, or can be cancelled.
func isResource(t reflect.Type) bool {
	_, closes := methodDeclaration(t, "Close")
	_, cancels := methodDeclaration(t, "Cancel")
	return closes || cancels
}

// callMethod calls o's method with arguments of the rig's choosing.
func (r *rig) callMethod(o any, index int) *recordedCall {
	d, f := r.method(o, index)
	if o == any(r.loop) && r.depth == 0 && !r.loopClosed && (d.name == "Loop.Run" || d.name == "Loop.RunOnce") {
		limit := uvtest.Must(uv.NewTimer(r.loop))
		limit.Unref()
		require.NoError(r.t, limit.Start(time.Millisecond, time.Millisecond, r.loop.Stop))
		defer limit.Close(nil)
	}
	c := r.call(d, f, o, r.arguments(d, f, o))
	r.loopClosed = !loopcore.Of(r.loop).Owned()
	return c
}

func (r *rig) method(o any, index int) (declaration, reflect.Value) {
	v := reflect.ValueOf(o)
	d, ok := methodDeclaration(v.Type(), v.Type().Method(index).Name)
	require.True(r.t, ok, "no source for %v", v.Type().Method(index))
	return d, v.Method(index)
}

// callFunction calls one of loopFunctions on loop.
func (r *rig) callFunction(index int, loop *uv.Loop) *recordedCall {
	d, f := loopFunction(index)
	args := r.arguments(d, f, nil)
	args[0] = reflect.ValueOf(loop)
	return r.call(d, f, nil, args)
}

func (r *rig) call(d declaration, f reflect.Value, owner any, args []reflect.Value) *recordedCall {
	c := &recordedCall{name: fmt.Sprintf("%s on %T", d.name, owner), owed: -1}
	r.calls = append(r.calls, c)
	completes := false
	for i, arg := range args {
		if arg.Kind() == reflect.Func && !arg.IsNil() && d.params[i] != "work" {
			completion := d.params[i] == "done" || d.name == "Loop.Post"
			completes = completes || completion
			args[i] = r.callback(c, arg.Type(), completion, &owner)
		}
	}
	if testing.Verbose() && r.react != nil {
		r.t.Logf("%*s%s %p %.40v", 2*r.depth, "", c.name, owner, args)
	}

	var results []reflect.Value
	r.surviveScriptedPanic(func() { results = invoke(f, args) })
	c.returned = true
	for _, result := range results {
		switch value := result.Interface().(type) {
		case error:
			c.err = value
			assert.NotEmpty(r.t, value.Error())
		case func(): // releases a hold
			r.cleanups = append(r.cleanups, value)
		default:
			r.keep(value)
			if owner == nil && !result.IsZero() {
				owner = value
			}
		}
	}
	switch {
	case !completes:
	case c.err != nil, r.loopClosed:
		c.owed = 0
	case len(results) > 0 || slices.Contains(r.objects, owner): // a copy's Close has no loop to call done on
		c.owed = 1
	}
	return c
}

func invoke(f reflect.Value, args []reflect.Value) []reflect.Value {
	if f.Type().IsVariadic() {
		return f.CallSlice(args)
	}
	return f.Call(args)
}

func (r *rig) callback(c *recordedCall, t reflect.Type, completion bool, owner *any) reflect.Value {
	return reflect.MakeFunc(t, func(args []reflect.Value) []reflect.Value {
		atOnce := strings.HasPrefix(c.name, "Loop.Enter")
		assert.True(r.t, c.returned != atOnce && c.err == nil, "%s called back at the wrong time, or after failing", c.name)
		if completion {
			c.completed++
			assert.Equal(r.t, 1, c.completed, "completions of %s", c.name)
		} else if h, ok := (*owner).(uv.Handle); ok {
			assert.False(r.t, h.Closing(), "%s called back after Close", c.name)
		}
		for _, arg := range args {
			r.keep(arg.Interface())
		}
		r.inCallback()
		return nil
	})
}

func (r *rig) inCallback() {
	r.depth++
	defer func() { r.depth-- }()
	if r.react != nil {
		r.react()
	}
}
