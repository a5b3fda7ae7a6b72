package gojaloop_test

import (
	"context"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

// Each of these would take an hour or so.
func TestLongComputationsEndWithTheContext(t *testing.T) {
	for name, call := range map[string]string{
		"pbkdf2Sync": `crypto.pbkdf2Sync('a', 'b', 2 ** 31 - 1, 640, 'sha512')`,
		"pbkdf2":     `crypto.pbkdf2('a', 'b', 2 ** 31 - 1, 640, 'sha512', () => {})`,
		"scryptSync": `crypto.scryptSync('a', 'b', 1, { p: 16000 })`,
		"scrypt":     `crypto.scrypt('a', 'b', 1, { p: 16000 }, () => {})`,
		"brotliSync": `zlib.brotliCompressSync(crypto.randomBytes(1 << 24).toString('hex'))`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			err := nodeish.Run(ctx, func(rt *nodeish.Runtime) {
				loop := gojaloop.New(rt, gojaloop.Config{})
				require.NoError(t, loop.VM().Set("cancelSoon", func() { time.AfterFunc(200*time.Millisecond, cancel) }))
				loop.RunScript("long.js", `const crypto = require('crypto'), zlib = require('zlib'); cancelSoon(); `+call)
			})
			assert.ErrorIs(t, err, context.Canceled)
		})
	}
}

func countDecoders() int {
	stacks := make([]byte, 1<<22)
	return strings.Count(string(stacks[:runtime.Stack(stacks, true)]), "zlib.(*decoder).run(")
}

func TestDecompressorsEndWithTheirStreamOrRuntime(t *testing.T) {
	err := nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		loop := gojaloop.New(rt, gojaloop.Config{})
		require.NoError(t, loop.VM().Set("expectDecoders", func(want int) {
			assert.Eventually(t, func() bool { return countDecoders() == want }, 30*time.Second, time.Millisecond)
		}))
		loop.RunScript("open.js", `
			const zlib = require('zlib');
			globalThis.streams = [zlib.createGunzip(), zlib.createGunzip(), zlib.createBrotliDecompress()];
			streams[0].write(zlib.gzipSync(Buffer.alloc(1e6)));
			streams[1].write(Buffer.of(0x1f), () => {
				expectDecoders(3);
				streams[1].close();
				expectDecoders(2);
			});`)
	})
	require.NoError(t, err)
	assert.Zero(t, countDecoders())
}
