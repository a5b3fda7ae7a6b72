package gojaloop_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

// installPackages returns a folder with the scripts of testdata/packages beside their node_modules.
func installPackages(t *testing.T) string {
	installed := os.Getenv("UVGO_NPM")
	if installed == "" || os.Getenv("UVGO_NODES") == "" || os.Getenv("UVGO_EXEC") != "" {
		t.Skip("it needs UVGO_NPM and UVGO_NODES, which ./build.sh test --full sets, on this machine's own system")
	}
	dir := uvtest.TempDir(t)
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/packages")))
	require.NoError(t, os.Symlink(filepath.Join(installed, "node_modules"), filepath.Join(dir, "node_modules")))
	return dir
}

// compareWithNode compares the output and status of script on the newest Node with those of
// entry, which is the same file as config shows it. Both start in the same empty folder.
func compareWithNode(t *testing.T, script, entry string, config gojaloop.Config) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	dir := filepath.Join(uvtest.Must(filepath.EvalSymlinks(uvtest.TempDir(t))), "a папка")
	require.NoError(t, os.Mkdir(dir, 0o700))

	var want, got, stderr strings.Builder
	nodes := filepath.SplitList(os.Getenv("UVGO_NODES"))
	node := exec.CommandContext(ctx, nodes[len(nodes)-1], script)
	node.Dir, node.Env, node.Stdout, node.Stderr = dir, []string{}, &want, &stderr
	if err := node.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(t, err)
	}
	require.Empty(t, stderr.String(), "the script fails on Node")
	require.NotEmpty(t, want.String())

	require.NoError(t, os.RemoveAll(dir))
	require.NoError(t, os.Mkdir(dir, 0o700))
	config.Dir, config.Args, config.Stdout, config.Stderr = dir, []string{"host", entry}, &got, &stderr
	err := nodeish.Run(ctx, func(rt *nodeish.Runtime) { gojaloop.New(rt, config).RunFile(entry) })
	assert.Equal(t, want.String(), got.String())
	assert.Empty(t, stderr.String())
	status := 0
	if exit, ok := errors.AsType[*nodeish.ExitError](err); ok {
		status, err = exit.Code, exit.Err
	}
	require.NoError(t, err)
	assert.Equal(t, node.ProcessState.ExitCode(), status)
}

// Every package that package.json pins has a script of its name.
func TestPackages(t *testing.T) {
	dir := installPackages(t)
	var manifest struct{ Dependencies map[string]string }
	require.NoError(t, json.Unmarshal(uvtest.Must(os.ReadFile(filepath.Join(dir, "package.json"))), &manifest))
	require.NotEmpty(t, manifest.Dependencies)
	for name := range manifest.Dependencies {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scripts := uvtest.Must(filepath.Glob(filepath.Join("testdata/packages", name+".*")))
			require.Len(t, scripts, 1)
			script := filepath.Join(dir, filepath.Base(scripts[0]))
			everywhere := []string{gojaloop.Everywhere}
			granted := &gojaloop.Permissions{Read: everywhere, Write: everywhere, Environment: true} // pino asks for the host's name
			compareWithNode(t, script, script, gojaloop.Config{Env: []string{}, Permissions: granted})
		})
	}
}

func TestPackagesFromFS(t *testing.T) {
	dir := installPackages(t)
	for _, script := range []string{"ajv.js", "yargs.mjs"} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			compareWithNode(t, filepath.Join(dir, script), script, gojaloop.Config{FS: os.DirFS(dir), Permissions: &gojaloop.Permissions{}})
		})
	}
}
