//go:build buildtest && linux

package buildtest

import (
	"debug/elf"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	modulePath = "github.com/uvgo-dev/uvgo"
	libuvHome  = "third_party/libuv"
)

// repository is a shell in the checkout under test.
func repository(t *testing.T) shell {
	dir, err := filepath.Abs("../..")
	require.NoError(t, err)
	return newShell(dir)
}

// projectFiles lists what a commit of the working tree would hold.
func projectFiles(t *testing.T) []string {
	repo := repository(t)
	list := repo.run(t, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").stdout
	return slices.DeleteFunc(strings.Split(strings.TrimSuffix(list, "\x00"), "\x00"), func(name string) bool {
		_, err := os.Stat(repo.path(name))
		return errors.Is(err, fs.ErrNotExist) || strings.HasPrefix(name, libuvHome+"/src/")
	})
}

// newCheckout is a shell in a fresh copy of the project, with the probe as one more example.
func newCheckout(t *testing.T) shell {
	repo, checkout := repository(t), newShell(filepath.Join(t.TempDir(), "my 项目"))
	for _, name := range projectFiles(t) {
		copyFile(t, repo.path(name), checkout.path(name))
	}
	copyFile(t, "testdata/probe/main.go", checkout.path("examples/probe/main.go"))
	return checkout
}

// libuvSource returns the folder of the source that the repository builds, and its version.
func libuvSource(t *testing.T) (dir, version string) {
	said := repository(t).run(t, "./build.sh", "fetch").stderr
	match := regexp.MustCompile(`libuv (\S+) is in (.*)`).FindStringSubmatch(said)
	require.NotNil(t, match, said)
	return match[2], match[1]
}

// oldLibuv returns a folder that passes for libuv 1.44.1, the last release that is too old.
func oldLibuv(t *testing.T) string {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "CMakeLists.txt"), "")
	writeFile(t, filepath.Join(dir, "include/uv.h"), `#include "uv/version.h"`+"\n")
	writeFile(t, filepath.Join(dir, "include/uv/version.h"),
		"#define UV_VERSION_MAJOR 1\n#define UV_VERSION_MINOR 44\n#define UV_VERSION_PATCH 1\n#define UV_VERSION_HEX 0x012c01\n")
	return dir
}

func readFile(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func writeFile(t *testing.T, path, text string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
}

func copyFile(t *testing.T, from, to string) {
	info, err := os.Stat(from)
	require.NoError(t, err)
	writeFile(t, to, readFile(t, from))
	require.NoError(t, os.Chmod(to, info.Mode()))
}

// snapshot maps each file under dir to when it was written, and each folder to the zero time.
func snapshot(t *testing.T, dir string) map[string]time.Time {
	files := map[string]time.Time{}
	require.NoError(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		files[path] = time.Time{}
		if err == nil && !info.IsDir() {
			files[path] = info.ModTime()
		}
		return err
	}))
	return files
}

// loadsLibuv reports whether a Linux program links libuv dynamically.
func loadsLibuv(t *testing.T, program string) bool {
	file, err := elf.Open(program)
	require.NoError(t, err)
	defer file.Close()
	libraries, err := file.ImportedLibraries()
	require.NoError(t, err)
	return slices.Contains(libraries, "libuv.so.1")
}
