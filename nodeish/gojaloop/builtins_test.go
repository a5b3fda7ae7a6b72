package gojaloop_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

// forEachBuiltinTest runs f on each file that uses testdata/harness.js. A
// subtest has the name of its folder and file, such as fs/streams.
func forEachBuiltinTest(t *testing.T, f func(t *testing.T, script, scratch string)) {
	scripts := uvtest.Must(filepath.Glob("internal/node/*/testdata/*.test.*"))
	require.NotEmpty(t, scripts)
	for _, script := range scripts {
		name, _, _ := strings.Cut(filepath.Base(script), ".")
		t.Run(filepath.Base(filepath.Dir(filepath.Dir(script)))+"/"+name, func(t *testing.T) {
			t.Parallel()
			scratch := filepath.Join(uvtest.Must(filepath.EvalSymlinks(uvtest.TempDir(t))), "a папка")
			require.NoError(t, os.Mkdir(scratch, 0o700))
			f(t, uvtest.Must(filepath.Abs(script)), scratch)
		})
	}
}

func TestBuiltins(t *testing.T) {
	forEachBuiltinTest(t, func(t *testing.T, script, scratch string) {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
		defer cancel()
		args := []string{"host", script, scratch}
		if uvtest.OnWine() {
			args = append(args, "wine")
		} else if uvtest.OnQEMU() {
			args = append(args, "qemu")
		}
		var output strings.Builder
		err := nodeish.Run(ctx, func(rt *nodeish.Runtime) {
			rt.OnExit(func(int) {
				assert.Empty(t, slices.DeleteFunc(uvtest.Resources(rt.Loop()), func(r uvtest.Resource) bool { return r.Dismissed }), "left open")
			})
			gojaloop.New(rt, gojaloop.Config{
				Stdout: &output, Stderr: &output, Args: args, Permissions: gojaloop.AllPermissions(),
			}).RunFile(script)
		})
		require.NoError(t, err, output.String())
		assert.Regexp(t, `\d+ passed\n$`, output.String())
	})
}

// The same files pass on the newest Node in UVGO_NODES, so what they expect is Node's behaviour.
func TestBuiltinsAgreeWithNode(t *testing.T) {
	nodes := filepath.SplitList(os.Getenv("UVGO_NODES"))
	if len(nodes) == 0 || testing.Short() || os.Getenv("UVGO_EXEC") != "" {
		t.Skip("it needs UVGO_NODES, on this machine's own system")
	}
	forEachBuiltinTest(t, func(t *testing.T, script, scratch string) {
		output, err := exec.CommandContext(t.Context(), nodes[len(nodes)-1], script, scratch, "node").CombinedOutput()
		require.NoError(t, err, string(output))
		assert.Regexp(t, `\d+ passed\n`, string(output))
	})
}
