//go:build buildtest && linux

package buildtest

import (
	"bufio"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The subtests share one checkout and run in order, to spare builds of libuv.
func TestCheckout(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles the C bridge many times; ./build.sh test --full runs it")
	}
	t.Parallel()
	source, version := libuvSource(t)
	sh := newCheckout(t)
	sh.run(t, "git", "init", "-q")
	sh.run(t, "git", "add", ".")
	tarball := filepath.Join(t.TempDir(), "libuv release.tar.gz")
	sh.run(t, "tar", "-czf", tarball, "-C", filepath.Dir(source), filepath.Base(source))
	noTools := map[string]string{"cmake": "exit 1", "apt-get": "exit 1"}

	first := sh.with("LIBUV_SRC="+tarball).run(t, "./build.sh", "run", "probe")
	assert.Equal(t, version, first.report(t).Version)
	assert.Contains(t, first.stderr, "building libuv")

	t.Run("git ignores all that is made", func(t *testing.T) {
		assert.Empty(t, sh.run(t, "git", "ls-files", "--others", "--modified", "--exclude-standard").stdout)
	})

	t.Run("a second run does no work", func(t *testing.T) {
		before := snapshot(t, sh.dir)
		sh.withPrograms(t, noTools).run(t, "./build.sh")
		assert.Equal(t, before, snapshot(t, sh.dir))
	})

	t.Run("an existing source wins over LIBUV_SRC", func(t *testing.T) {
		assert.Contains(t, sh.with("LIBUV_SRC="+oldLibuv(t)).run(t, "./build.sh").stderr, "LIBUV_SRC is ignored")
	})

	t.Run("plain go links the archive, with its asserts", func(t *testing.T) {
		program := filepath.Join(t.TempDir(), "probe")
		sh.run(t, "go", "build", "-o", program, "./examples/probe")
		assert.False(t, loadsLibuv(t, program))
		assert.Contains(t, sh.run(t, "nm", sh.path(libuvHome+"/dist/linux_"+runtime.GOARCH+"/lib/libuv.a")).stdout, "__assert_fail")
	})

	t.Run("run defaults to the tour", func(t *testing.T) {
		assert.NotEmpty(t, sh.in(t.TempDir()).run(t, sh.path("build.sh"), "run").stdout)
	})

	t.Run("run keeps the folder, the arguments and the status", func(t *testing.T) {
		dir := t.TempDir()
		args := []string{"--target", "a b", "", "*", "$HOME"}
		r := sh.in(dir).try(t, append([]string{sh.path("build.sh"), "run", "probe", "-exit", "7", "--"}, args...)...)
		assert.Equal(t, 7, r.status)
		assert.Equal(t, report{version, "epoll", dir, args}, r.report(t))
	})

	t.Run("run passes signals on", func(t *testing.T) {
		cmd := sh.command(t, "./build.sh", "run", "probe", "-wait")
		_, err := cmd.StdinPipe()
		require.NoError(t, err)
		stdout, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		output := bufio.NewScanner(stdout)
		require.True(t, output.Scan())
		require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
		assert.False(t, output.Scan(), "the example has ended, not only the script")
		assert.EqualError(t, cmd.Wait(), "signal: terminated")
	})

	t.Run("a changed source reaches cached programs", func(t *testing.T) {
		sh.run(t, "go", "run", "./examples/probe")
		sh.run(t, "sed", "-i", `s/return UV_VERSION_STRING;/return "patched";/`, libuvHome+"/src/src/version.c")
		sh.run(t, "./build.sh")
		assert.Equal(t, "patched", sh.run(t, "go", "run", "./examples/probe").report(t).Version)
	})

	t.Run("a failed build keeps the last good one", func(t *testing.T) {
		file := sh.path(libuvHome + "/src/src/fs-poll.c")
		good := readFile(t, file)
		defer writeFile(t, file, good)
		writeFile(t, file, "#error broken on purpose\n")
		before := snapshot(t, sh.dir)
		said := sh.fail(t, "./build.sh")
		assert.Contains(t, said, "broken on purpose")
		assert.Contains(t, said, "could not build")
		assert.Equal(t, before, snapshot(t, sh.dir))
	})

	t.Run("test and run find nested modules", func(t *testing.T) { testNestedModules(t, sh) })

	t.Run("a path that cgo refuses still works", func(t *testing.T) {
		moved := sh.in(filepath.Join(filepath.Dir(sh.dir), "it's (new)"))
		require.NoError(t, os.Rename(sh.dir, moved.dir))
		moved = moved.withPrograms(t, noTools)
		assert.Equal(t, "patched", moved.run(t, "./build.sh", "run", "probe").report(t).Version)
		r := moved.run(t, "sh", "-ec", `eval "$(./build.sh env)"; go run ./examples/probe`)
		assert.Equal(t, "patched", r.report(t).Version)
	})
}

func testNestedModules(t *testing.T, sh shell) {
	const test = "package main\nimport \"testing\"\nfunc TestGood(*testing.T) {}\nfunc TestBad(t *testing.T) { t.Fail() }\n"
	writeFile(t, sh.path("examples/outer/main_test.go"), test)
	writeFile(t, sh.path("examples/outer/inner/main_test.go"), test)
	writeFile(t, sh.path("examples/outer/inner/go.mod"), "module inner\n")
	writeFile(t, sh.path("examples/outer/inner/main.go"), "package main\nfunc main() { println(\"from inner\") }\n")

	assert.Equal(t, "from inner\n", sh.run(t, "./build.sh", "run", "outer/inner").stderr)

	const outer, inner = modulePath + "/examples/outer", "inner"
	for args, want := range map[string][]string{
		"./examples/outer/... -run Good":     {outer, inner},
		"-count 1 -run Good examples/outer":  {outer},
		"-run=Good ./examples/outer/inner":   {inner},
		outer + " -run . -skip Bad -count=1": {outer},
	} {
		var passed []string
		for line := range strings.Lines(sh.run(t, strings.Fields("./build.sh test "+args)...).stdout) {
			passed = append(passed, strings.Fields(line)[1])
		}
		assert.Equal(t, want, passed, args)
	}

	r := sh.try(t, "./build.sh", "test", "./examples/outer/...")
	assert.Equal(t, 1, r.status)
	assert.Equal(t, 2, strings.Count(r.stdout, "--- FAIL: TestBad"), "a failure in one module does not hide the next")
}
