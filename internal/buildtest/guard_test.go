//go:build buildtest && linux

package buildtest

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestScriptNamesTheCure(t *testing.T) {
	t.Parallel()
	sh := newCheckout(t).withPrograms(t, map[string]string{"apt-get": "echo no network >&2; exit 100"})
	old := oldLibuv(t)
	const setSource = "set LIBUV_SRC to a folder or tarball of libuv 1.44.2 or later"

	for _, c := range []struct {
		name        string
		sh          shell
		args        string
		cause, cure string
	}{
		{"old source", sh.with("LIBUV_SRC=" + old), "", "is libuv 1.44.1, which is too old", setSource},
		{"source without uv.h", sh.with("LIBUV_SRC=" + t.TempDir()), "", "has no include/uv.h", setSource},
		{"absent source", sh.with("LIBUV_SRC=nowhere"), "", "(nowhere) does not exist", "set it to a folder or tarball"},
		{"not a tarball", sh.with("LIBUV_SRC=go.mod"), "", "(go.mod)", "is not a tarball"},
		{"old system library", sh.with("CGO_CFLAGS=-I" + old + "/include"), "", "the system's libuv is 1.44.1", setSource},
		{"no system library", sh.with("CGO_CFLAGS=-nostdinc"), "", "the system has no uv.h", "apt-get install libuv1-dev"},
		{"failed download", sh, "--target windows/amd64", "no network", setSource},
		{
			"download that is not the pinned one",
			sh.withPrograms(t, map[string]string{"apt-get": "echo other >libuv1_1.44.2.orig.tar.gz"}),
			"", "does not have the SHA-256", "set LIBUV_SRC",
		},
		{"cgo off", sh.with("CGO_ENABLED=0"), "", "cgo is turned off", "set CGO_ENABLED=1"},
		{
			"missing tools, not root",
			sh.without(t, "cmake", "x86_64-w64-mingw32-gcc").withPrograms(t, map[string]string{"id": "echo 1000"}),
			"--target windows/amd64", "missing x86_64-w64-mingw32-gcc cmake",
			"sudo apt-get install -y --no-install-recommends gcc-mingw-w64-x86-64-win32 cmake\n",
		},
		{
			"missing tools to run with, not root",
			sh.without(t, "aarch64-linux-gnu-gcc", "qemu-aarch64").withPrograms(t, map[string]string{"id": "echo 1000"}),
			"--target linux/arm64 run", "missing aarch64-linux-gnu-gcc", " qemu-user\n",
		},
		{
			"missing tools, root, no network",
			sh.without(t, "cmake").withPrograms(t, map[string]string{"id": "echo 0"}),
			"", "no network", "could not install cmake",
		},
		{
			"missing library and peers, not root",
			sh.without(t, "curl-config", "redis-server").withPrograms(t, map[string]string{"id": "echo 1000"}),
			"test", "redis-server", "--no-install-recommends redis-server libcurl4-openssl-dev\n",
		},
		{"example for another target", sh, "--target linux/arm64 run hiredis", "links a library of this machine's", "no --target"},
		{
			"missing micromamba", sh.without(t, "micromamba").with("XDG_CACHE_HOME=" + t.TempDir()),
			"--target freebsd/amd64", "missing micromamba", "put it on PATH",
		},
		{"missing Go", sh.without(t, "go"), "", "missing go", "install Go 1."},
		{"missing CC", sh.with("CC=nocc"), "", "CC is nocc", "unset CC"},
		{"malformed target", sh, "--target=windows", "is not OS/ARCH", "windows/amd64"},
		{"unknown target", sh, "--target plan9/386", "no cross compiler", "set GOOS, GOARCH and CC"},
		{"unknown command", sh, "tset", "unknown command tset", "--help"},
		{"unknown example", sh, "run nothing", "no example is named nothing", " probe"},
		{"unknown package", sh, "test ./nothing", "no package is in ./nothing", "such as ./uv"},
	} {
		t.Run(c.name, func(t *testing.T) {
			before := snapshot(t, sh.dir)
			said := c.sh.fail(t, strings.Fields("./build.sh "+c.args)...)
			assert.Contains(t, said, c.cause)
			assert.Contains(t, said, c.cure)
			assert.Equal(t, before, snapshot(t, sh.dir), "nothing is left half-made")
		})
	}

	t.Run("the system's library is the last resort", func(t *testing.T) {
		r := sh.without(t, "curl-config", "redis-server").run(t, "./build.sh", "run", "probe")
		assert.Contains(t, r.stderr, "using the system's library")
		assert.Equal(t, "epoll", r.report(t).Backend)
	})
}

func TestAnInstalledServerIsTurnedOff(t *testing.T) {
	t.Parallel()
	sh := newCheckout(t).without(t, "redis-server")
	const record = `echo "${0##*/} $*" >>calls`
	sh = sh.withPrograms(t, map[string]string{"id": "echo 0", "apt-get": record, "invoke-rc.d": record, "update-rc.d": record})
	sh.with("LIBUV_SRC=nowhere").fail(t, "./build.sh", "test", "./examples/hiredis") // It stops just after installing.
	assert.Regexp(t, `install .*redis-server\ninvoke-rc.d redis-server stop\nupdate-rc.d redis-server disable\n$`, readFile(t, sh.path("calls")))
}

// These stop someone who uses the go command and has never run build.sh.
func TestCompilerNamesTheCure(t *testing.T) {
	t.Parallel()
	sh := newCheckout(t)
	for name, c := range map[string]struct {
		env         []string
		cause, cure string
	}{
		"cgo off":         {[]string{"CGO_ENABLED=0"}, "uvgo needs cgo", "set CGO_ENABLED=1"},
		"cross-compiling": {[]string{"GOOS=windows", "GOARCH=amd64"}, "uvgo needs cgo", "CC=x86_64-w64-mingw32-gcc"},
		"old libuv": {
			[]string{"CGO_CFLAGS=-I" + filepath.Join(oldLibuv(t), "include")},
			"uvgo needs libuv 1.44.2 or later", "LIBUV_SRC",
		},
		// MinGW does not see the system's headers.
		"missing uv.h": {
			[]string{"GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=1", "CC=x86_64-w64-mingw32-gcc"},
			"cannot find libuv's uv.h", "run ./build.sh",
		},
	} {
		t.Run(name, func(t *testing.T) {
			said := sh.with(c.env...).fail(t, "go", "build", "./uv")
			assert.Contains(t, said, c.cause)
			assert.Contains(t, said, c.cure)
		})
	}
}
