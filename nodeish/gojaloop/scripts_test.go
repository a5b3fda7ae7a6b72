package gojaloop_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

var record = flag.Bool("record", false, "rewrite the .out files in testdata/scripts by running node")

// Each script's .out file holds what Node 20 printed, and its exit status.
func TestScriptsBehaveAsInNode(t *testing.T) {
	scripts, err := filepath.Glob("testdata/scripts/*.js")
	require.NoError(t, err)
	require.NotEmpty(t, scripts)
	for _, script := range scripts {
		t.Run(filepath.Base(script), func(t *testing.T) {
			recording := strings.TrimSuffix(script, ".js") + ".out"
			if *record {
				node := exec.CommandContext(t.Context(), "node", script, uvtest.TempDir(t))
				output, err := node.Output()
				require.NotNil(t, node.ProcessState, "%v", err)
				require.NoError(t, os.WriteFile(recording, []byte(transcript(string(output), node.ProcessState.ExitCode())), 0o644))
			}
			want, err := os.ReadFile(recording)
			require.NoError(t, err)

			output, err := runFile(t, script, uvtest.TempDir(t))
			assert.Equal(t, strings.ReplaceAll(string(want), "\r\n", "\n"), transcript(output, statusOf(t, err)), "%v", err)
		})
	}
}

func transcript(output string, status int) string {
	return fmt.Sprintf("%sstatus %d\n", output, status)
}

func statusOf(t *testing.T, err error) int {
	if exit, ok := errors.AsType[*nodeish.ExitError](err); ok {
		return exit.Code
	}
	require.NoError(t, err)
	return 0
}

func runFile(t *testing.T, path string, args ...string) (output string, err error) {
	absolute, err := filepath.Abs(path)
	require.NoError(t, err)
	return run(t.Context(), func(_ *nodeish.Runtime, js *gojaloop.Loop) { js.RunFile(path) }, append([]string{"host", absolute}, args...)...)
}

func run(ctx context.Context, main func(*nodeish.Runtime, *gojaloop.Loop), args ...string) (output string, err error) {
	var stdout strings.Builder
	err = nodeish.Run(ctx, func(rt *nodeish.Runtime) {
		main(rt, gojaloop.New(rt, gojaloop.Config{Stdout: &stdout, Stderr: io.Discard, Args: args}))
	})
	return stdout.String(), err
}
