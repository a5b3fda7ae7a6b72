//go:build buildtest && linux

package buildtest

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A shell runs commands in one folder, as a user would who has set none of the
// variables that steer the build.
type shell struct {
	dir string
	env []string
}

var buildVariables = []string{"GOOS", "GOARCH", "CC", "CGO_ENABLED", "CGO_CFLAGS", "CGO_LDFLAGS", "LIBUV_SRC"}

func newShell(dir string) shell {
	return shell{dir, slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(buildVariables, name)
	})}
}

func (s shell) with(env ...string) shell { return shell{s.dir, slices.Concat(s.env, env)} }

func (s shell) in(dir string) shell { return shell{dir, s.env} }

func (s shell) path(name string) string { return filepath.Join(s.dir, name) }

// withPrograms puts shell scripts, by name, at the front of PATH.
func (s shell) withPrograms(t *testing.T, scripts map[string]string) shell {
	bin := t.TempDir()
	for name, script := range scripts {
		require.NoError(t, os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o755))
	}
	return s.with("PATH=" + bin + ":" + s.getenv("PATH"))
}

// without hides programs from PATH.
func (s shell) without(t *testing.T, names ...string) shell {
	bin := t.TempDir()
	for _, dir := range filepath.SplitList(s.getenv("PATH")) {
		programs, err := filepath.Glob(filepath.Join(dir, "*"))
		require.NoError(t, err)
		for _, program := range programs {
			if name := filepath.Base(program); !slices.Contains(names, name) {
				if err := os.Symlink(program, filepath.Join(bin, name)); !errors.Is(err, os.ErrExist) {
					require.NoError(t, err)
				}
			}
		}
	}
	return s.with("PATH=" + bin)
}

func (s shell) getenv(name string) string {
	for _, entry := range slices.Backward(s.env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

func (s shell) command(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir = s.dir
	cmd.Env = slices.Concat(s.env, []string{"PWD=" + s.dir})
	return cmd
}

type result struct {
	stdout, stderr string
	status         int
}

func (s shell) try(t *testing.T, args ...string) result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := s.command(t, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(t, err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (s shell) run(t *testing.T, args ...string) result {
	t.Helper()
	r := s.try(t, args...)
	require.Zero(t, r.status, "%q\n%s%s", args, r.stdout, r.stderr)
	return r
}

// fail runs a command that must fail, and returns its stderr.
func (s shell) fail(t *testing.T, args ...string) string {
	t.Helper()
	r := s.try(t, args...)
	require.NotZero(t, r.status, "%q\n%s%s", args, r.stdout, r.stderr)
	return r.stderr
}

// A report is all that testdata/probe prints.
type report struct {
	Version, Backend, Dir string
	Args                  []string
}

func (r result) report(t *testing.T) (rep report) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(r.stdout), &rep), "%s%s", r.stdout, r.stderr)
	return rep
}
