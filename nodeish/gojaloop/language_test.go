package gojaloop_test

import (
	"context"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

func TestWeakReferencesFollowTheCollector(t *testing.T) {
	output, err := run(t.Context(), func(_ *nodeish.Runtime, js *gojaloop.Loop) {
		require.NoError(t, js.VM().Set("collect", runtime.GC))
		js.RunScript("weak.js", `
			const cleaned = [], kept = {}, token = {};
			const registry = new FinalizationRegistry((held) => cleaned.push(held));
			function watched(target, held, token) {
				registry.register(target, held, token);
				return new WeakRef(target);
			}
			const references = [watched({}, 'dropped'), watched({}, 'withdrawn', token), watched(kept, 'kept')];
			const alive = () => references.map((reference) => reference.deref() !== undefined).join();
			registry.unregister(token);
			collect();
			console.log(alive());
			let tries = 0;
			setImmediate(function again() {
				collect();
				if (cleaned.length === 0 && ++tries < 1000) setImmediate(again);
				else console.log(alive(), cleaned.join());
			});`)
	})
	require.NoError(t, err)
	assert.Equal(t, "true,true,true\nfalse,false,true dropped\n", output)
}

func TestAtomicsWaitEndsWithTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := run(ctx, func(_ *nodeish.Runtime, js *gojaloop.Loop) {
		require.NoError(t, js.VM().Set("cancelSoon", func() { go cancel() }))
		js.RunScript("wait.js", `const { wait } = Atomics, cells = new Int32Array(new SharedArrayBuffer(4)); cancelSoon(); for (;;) wait(cells, 0, 0)`)
	})
	assert.ErrorIs(t, err, context.Canceled)
}

// No frame of a script lies between the calls, so goja's limit would not end them.
func TestAStackThatAsksForItself(t *testing.T) {
	output, err := run(t.Context(), func(_ *nodeish.Runtime, js *gojaloop.Loop) {
		js.RunScript("stack.js", `
			const error = new Error('text');
			error.name = error;
			error.toString = Object.getOwnPropertyDescriptor(error, 'stack').get;
			console.log(error.stack.split('\n')[0])`)
	})
	require.NoError(t, err)
	assert.Equal(t, "undefined: text\n", output)
}
