//go:build unix

package gojaloop_test

import (
	"context"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

// cancellingWriter ends a context once it has been written to.
type cancellingWriter struct {
	text   string
	cancel context.CancelFunc
}

func (w *cancellingWriter) Write(p []byte) (int, error) {
	w.text += string(p)
	w.cancel()
	return len(p), nil
}

func TestChildrenEndWithTheContext(t *testing.T) {
	for name, call := range map[string]string{
		"waited for":      `spawnSync('trap "" TERM; echo $$; exec sleep 1000', options)`,
		"in the back":     `spawn('echo $$; exec sleep 1000', options)`,
		"deaf to SIGTERM": `spawn('trap "" TERM; echo $$; exec sleep 1000', options)`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			output := &cancellingWriter{cancel: cancel}
			err := nodeish.Run(ctx, func(rt *nodeish.Runtime) {
				js := gojaloop.New(rt, gojaloop.Config{Stdout: output, Permissions: &gojaloop.Permissions{ChildProcesses: true}})
				js.RunScript("main.js", `const options = { shell: true, stdio: ['ignore', 'inherit', 'ignore'] }; require('child_process').`+call)
			})
			require.ErrorIs(t, err, context.Canceled)
			pid, err := strconv.Atoi(strings.TrimSpace(output.text))
			require.NoError(t, err)
			assert.Equal(t, syscall.ESRCH, syscall.Kill(pid, 0))
		})
	}
}

func TestChildrenGetNoVariablesThatTheScriptLacks(t *testing.T) {
	t.Setenv("HOST_SECRET", "a")
	var output strings.Builder
	require.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		js := gojaloop.New(rt, gojaloop.Config{Stdout: &output, Permissions: &gojaloop.Permissions{ChildProcesses: true}})
		js.RunScript("main.js", `require('child_process').execSync('echo "[$HOST_SECRET]"', { stdio: 'inherit' })`)
	}))
	assert.Equal(t, "[]\n", output.String())
}

func TestChildrenNeedTheirGrant(t *testing.T) {
	var output strings.Builder
	require.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		gojaloop.New(rt, gojaloop.Config{Stdout: &output, Env: []string{"NODE_CHANNEL_FD=3"}}).RunScript("main.js", `
			for (const name of ['spawn', 'exec', 'execFile', 'spawnSync', 'execSync', 'execFileSync', 'fork']) {
				require('assert').throws(() => require('child_process')[name]('true', { execPath: 'true' }), { code: 'ERR_ACCESS_DENIED' });
			}
			console.log(process.send, process.env.NODE_CHANNEL_FD)`)
	}))
	assert.Equal(t, "undefined 3\n", output.String())
}
