package gojaloop_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

// FuzzBindings calls the Go half of each built-in module with any arguments. It may
// throw, but must not panic, and must end with Run's context.
func FuzzBindings(f *testing.F) {
	declarations := uvtest.Must(filepath.Glob("internal/node/*/binding.d.ts"))
	for i := range declarations {
		f.Add(uint8(i), uint32(1))
	}
	driver := string(uvtest.Must(os.ReadFile("testdata/fuzz.js")))
	f.Fuzz(func(t *testing.T, choice uint8, seed uint32) {
		folder, dir := filepath.Base(filepath.Dir(declarations[int(choice)%len(declarations)])), uvtest.TempDir(t)
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second) // a call may ask for days of work
		defer cancel()
		err := nodeish.Run(ctx, func(rt *nodeish.Runtime) {
			rt.OnUncaught(func(err error) {
				var thrown *gojaloop.Error
				assert.ErrorAs(t, err, &thrown, folder)
			})
			js := gojaloop.New(rt, gojaloop.Config{
				Stdout: io.Discard, Stderr: io.Discard, Dir: dir,
				Permissions: &gojaloop.Permissions{Read: []string{dir}, Write: []string{dir}, Environment: true},
			})
			rt.SetTimeout(10*time.Millisecond, cancel) // a turn for the callbacks, and none for watchers and intervals
			returned := js.Call(js.RunScript("fuzz.js", driver), js.Binding(folder), js.VM().ToValue(seed), js.VM().ToValue(150))
			if ctx.Err() == nil {
				assert.Positive(t, returned.ToInteger(), "every call of %s was refused", folder)
			}
		})
		if !errors.Is(err, context.DeadlineExceeded) {
			assert.Equal(t, context.Canceled, err, folder)
		}
	})
}
