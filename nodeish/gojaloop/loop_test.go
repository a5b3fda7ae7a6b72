package gojaloop_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dop251/goja"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
)

func writeScript(t *testing.T, source string) string {
	folder, err := filepath.EvalSymlinks(uvtest.TempDir(t))
	require.NoError(t, err)
	path := filepath.Join(folder, "my скрипт (1).js")
	require.NoError(t, os.WriteFile(path, []byte(source), 0o644))
	return path
}

func TestOrdinaryVariantsOfAFile(t *testing.T) {
	const body = "'use strict';\r\nconsole.log((function () { return this })(), `a\r\nb`.length) // no newline"
	for name, source := range map[string]string{
		"CRLF":               body,
		"BOM":                "\ufeff" + body,
		"shebang":            "#!/usr/bin/env node\r\n" + body,
		"BOM and shebang":    "\ufeff#!/usr/bin/env node\n" + body,
		"missing source map": body + "\n//# sourceMappingURL=gone.js.map\n",
	} {
		output, err := runFile(t, writeScript(t, source))
		assert.NoError(t, err, name)
		assert.Equal(t, "undefined 3\n", output, name)
	}
}

func TestErrorsNameTheirPlace(t *testing.T) {
	for name, c := range map[string]struct {
		source string
		want   []string // each follows the path
	}{
		"syntax":           {"\nlet a = ;", []string{":2\nlet a = ;\n        ^\n\nSyntaxError: Unexpected token ;"}},
		"unfinished":       {"\nif (a) {", []string{":2\nif (a) {\n"}},
		"redeclaration":    {"let a;\nlet a;", []string{":2\nlet a;\n"}},
		"first line":       {"throw new Error('x')", []string{":1\nthrow new Error('x')\n      ^\n\nError: x\n    at ", ":1:7"}},
		"stack":            {"function f() {\n  null.x\n}\nsetTimeout(() => f())", []string{":2\n  null.x\n", ":2:8)\n    at ", ":4:"}},
		"no error object":  {"\nthrow 'text'", []string{":2\nthrow 'text'\n^\n\nUncaught 'text'"}},
		"rejection":        {"\nPromise.reject(new Error('x'))", []string{":2\nPromise.reject(", ":2:16"}},
		"invalid argument": {"\nsetTimeout()", []string{":2\nsetTimeout()\n          ^\n\nTypeError [ERR_INVALID_ARG_TYPE]"}},
		"recursion":        {"\n(function f() { f() })()", []string{":2\n(function f() { f() })()\n"}},
	} {
		path := writeScript(t, c.source)
		_, err := runFile(t, path)
		var thrown *gojaloop.Error
		require.ErrorAs(t, err, &thrown, name)
		for _, want := range c.want {
			assert.Contains(t, thrown.Error(), path+want, name)
		}
		assert.NotContains(t, thrown.Error(), "node:internal", name)
		assert.True(t, strings.HasPrefix(thrown.Error(), path), "%s: %v", name, thrown)
	}
}

func TestCancellingEndsAnEndlessScript(t *testing.T) {
	for name, source := range map[string]string{
		"main":      "cancel(); for (;;) try { for (;;); } catch {} finally { console.log('never') }",
		"timer":     "setTimeout(() => { cancel(); for (;;); })",
		"async":     "(async () => { await null; cancel(); for (;;); })()",
		"awaits":    "(async () => { await null; cancel(); for (;;) await null })()",
		"microtask": "queueMicrotask(function again() { cancel(); queueMicrotask(again) })",
		"ticks":     "process.nextTick(function again() { cancel(); process.nextTick(again) })",
		"listener":  "process.on('exit', () => { for (;;); }); cancel()",
	} {
		cause := errors.New("enough")
		ctx, cancel := context.WithCancelCause(t.Context())
		output, err := run(ctx, func(_ *nodeish.Runtime, js *gojaloop.Loop) {
			assert.NoError(t, js.VM().Set("cancel", func() { cancel(cause) }))
			js.RunScript("endless.js", "process.on('exit', () => console.log('exit'));"+source)
		})
		cancel(nil)
		assert.Equal(t, cause, err, name)
		assert.Equal(t, "exit\n", output, name)
	}
}

func TestScriptCannotSwallowTheHostsFailures(t *testing.T) {
	failure := errors.New("from Go")
	for name, fail := range map[string]func(*goja.Runtime){
		"panic":     func(*goja.Runtime) { panic(failure) },
		"interrupt": func(vm *goja.Runtime) { vm.Interrupt(failure) },
	} {
		for _, schedule := range []string{"setImmediate", "queueMicrotask", "Promise.resolve().then"} {
			output, err := run(t.Context(), func(_ *nodeish.Runtime, js *gojaloop.Loop) {
				assert.NoError(t, js.VM().Set("fail", func() { fail(js.VM()) }))
				js.RunScript("host.js", `process.on('uncaughtException', console.log).on('exit', console.log);`+schedule+`(() => fail())`)
			})
			assert.ErrorIs(t, err, failure, "%s in %s", name, schedule)
			assert.Equal(t, "1\n", output, "%s in %s", name, schedule)
		}
	}
}

// goja drops its other jobs then, so going on would lose them silently.
func TestOverflowInAPromiseJobIsFatal(t *testing.T) {
	output, err := run(t.Context(), func(_ *nodeish.Runtime, js *gojaloop.Loop) {
		js.RunScript("deep.js", "process.on('uncaughtException', console.log); Promise.resolve().then(function f() { f() })")
	})
	assert.ErrorContains(t, err, "RangeError: Maximum call stack size exceeded")
	assert.Empty(t, output)
}

func TestCallsFromGoLeaveJobsToTheCheckpoint(t *testing.T) {
	output, err := run(t.Context(), func(rt *nodeish.Runtime, js *gojaloop.Loop) {
		rt.SetImmediate(func() {
			_, err := js.VM().RunString("Promise.resolve('job').then(console.log); process.nextTick(console.log, 'tick')")
			assert.NoError(t, err)
			js.RunScript("second.js", "console.log('same callback')")
		})
	})
	require.NoError(t, err)
	assert.Equal(t, "same callback\ntick\njob\n", output)
}

func TestRejectionsCrossBothWays(t *testing.T) {
	var got error
	output, err := run(t.Context(), func(rt *nodeish.Runtime, js *gojaloop.Loop) {
		missing := gojaloop.ToPromise(js, nodefs.Stat(rt, filepath.Join(uvtest.TempDir(t), "missing")))
		relay := js.RunScript("relay.js", "async (p) => { try { await p } finally { console.log('finally') } }")
		gojaloop.FromPromise(js, js.Call(relay, js.VM().ToValue(missing))).OnSettled(func(_ goja.Value, err error) { got = err })
	})
	require.NoError(t, err)
	assert.Equal(t, "finally\n", output)
	assert.ErrorIs(t, got, fs.ErrNotExist)
}

func TestJobsAndTimersKeepTheirContext(t *testing.T) {
	type key struct{}
	output, err := run(t.Context(), func(rt *nodeish.Runtime, js *gojaloop.Loop) {
		assert.NoError(t, js.VM().Set("current", func() string { return rt.Context().Value(key{}).(string) }))
		task := js.RunScript("task.js", "async () => { await null; await new Promise(setImmediate); console.log(current()) }")
		for _, name := range []string{"a", "b"} {
			rt.RunWith(context.WithValue(rt.Context(), key{}, name), func() { js.Call(task) })
		}
	})
	require.NoError(t, err)
	assert.Equal(t, "a\nb\n", output)
}

func TestNothingRunsAfterTheEnd(t *testing.T) {
	var kept *gojaloop.Loop
	output, err := run(t.Context(), func(rt *nodeish.Runtime, js *gojaloop.Loop) {
		kept = js
		assert.NoError(t, js.VM().Set("quit", func() { rt.Exit(0) }))
		js.RunScript("quit.js", "queueMicrotask(() => quit()); Promise.resolve('never').then(console.log)")
	})
	require.NoError(t, err)
	assert.Empty(t, output)
	assert.True(t, goja.IsUndefined(kept.RunScript("late.js", "1")))
}
