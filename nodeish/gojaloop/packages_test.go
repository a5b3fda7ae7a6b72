package gojaloop_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"net"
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
	if testing.Short() {
		t.Skip("loading the packages takes long")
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
	node.Dir, node.Env, node.Stdout, node.Stderr = dir, append([]string{}, config.Env...), &want, &stderr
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

// configFor returns what the script of the named package needs.
func configFor(t *testing.T, name string) gojaloop.Config {
	everywhere := []string{gojaloop.Everywhere}
	config := gojaloop.Config{Env: []string{}, Permissions: &gojaloop.Permissions{
		Read: everywhere, Write: everywhere, Network: []string{"127.0.0.1:*"},
		Environment: true, // pino asks for the host's name
	}}
	switch name {
	case "execa":
		config.Permissions.ChildProcesses, config.Permissions.Signals = true, true
	case "ioredis", "redis":
		addr := startRedis(t)
		config.Env, config.Permissions.Network = []string{"REDIS_URL=redis://" + addr}, []string{addr}
	}
	return config
}

// startRedis runs redis-server on loopback until the test ends, and returns its address.
func startRedis(t *testing.T) string {
	var log strings.Builder
	// Redis cannot choose a port, and another process may take ours before it does.
	for range 5 {
		listener := uvtest.Must(net.Listen("tcp", "127.0.0.1:0"))
		require.NoError(t, listener.Close())
		addr := listener.Addr().String()
		host, port, _ := strings.Cut(addr, ":")
		cmd := exec.CommandContext(t.Context(), "redis-server", "--bind", host, "--port", port, "--save", "", "--dir", t.TempDir())
		stdout := uvtest.Must(cmd.StdoutPipe())
		require.NoError(t, cmd.Start(), "./build.sh test --full installs redis-server")
		t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it by then
		for lines := bufio.NewScanner(stdout); lines.Scan(); {
			if strings.Contains(lines.Text(), "Ready to accept connections") {
				return addr
			}
			log.WriteString(lines.Text() + "\n")
		}
	}
	require.FailNow(t, "redis-server did not start", log.String())
	return ""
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
			compareWithNode(t, script, script, configFor(t, name))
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
