package nodefs_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestMakeListAndRemoveDirectories(t *testing.T) {
	at := tree(t, "b 文件")
	async(t, func(rt *nodeish.Runtime) {
		value(nodefs.Mkdir(rt, at("a"), 0o755))
		temp := value(nodefs.MkdirTemp(rt, at("临时 ")))
		var listed []string
		for _, entry := range value(nodefs.ReadDir(rt, at(""))) {
			listed = append(listed, fs.FormatDirEntry(entry))
		}
		assert.Equal(t, []string{"d a/", "- b 文件", "d " + filepath.Base(temp) + "/"}, listed)
		value(nodefs.Rmdir(rt, temp))
		assert.NoDirExists(t, temp)
		assert.Empty(t, value(nodefs.ReadDir(rt, at("a"))))
	})
}

func TestMkdirAllCallsMayOverlap(t *testing.T) {
	at := tree(t)
	async(t, func(rt *nodeish.Runtime) {
		var made []void
		for _, path := range []string{"/一/b c/d", "/一/b c/d/", "//一//b c/./e", "/一/b c/d/../f", ""} {
			made = append(made, nodefs.MkdirAll(rt, at("")+path, 0o755))
		}
		for _, p := range made {
			value(p)
		}
		assert.Len(t, value(nodefs.ReadDir(rt, at("一/b c"))), 3)
	})
}

func TestRemoveAll(t *testing.T) {
	at := tree(t, "top/一/b c/file", "top/.hidden", "top/empty/", "top/read-only", "file", "kept")
	require.NoError(t, os.Chmod(at("top/read-only"), 0o444))
	async(t, func(rt *nodeish.Runtime) {
		for _, path := range []string{"", at("top") + "/.", at("top/empty") + "/../"} {
			assert.ErrorIs(t, reason(nodefs.RemoveAll(rt, path)), uv.EINVAL, path)
		}
		assert.FileExists(t, at("top/.hidden"))
		for _, path := range []string{at("top") + "/", at("top"), at("file"), at("no/such")} {
			value(nodefs.RemoveAll(rt, path))
		}
		assert.Len(t, value(nodefs.ReadDir(rt, at(""))), 1)
	})
	assert.FileExists(t, at("kept"))
}

func TestRemoveAllFollowsNoLink(t *testing.T) {
	needSymlinks(t)
	at := tree(t, "outside/precious", "top/deep/")
	async(t, func(rt *nodeish.Runtime) {
		for _, link := range []string{"top/deep/link", "link", "slashed"} {
			value(nodefs.Symlink(rt, at("outside"), at(link), uv.SymlinkDir))
		}
		value(nodefs.Symlink(rt, at("outside/precious"), at("top/file"), 0))
		value(nodefs.Symlink(rt, at("missing"), at("top/dangling"), 0))
		for _, path := range []string{at("top"), at("link"), at("slashed") + "/"} {
			value(nodefs.RemoveAll(rt, path))
		}
		assert.Len(t, value(nodefs.ReadDir(rt, at(""))), 1)
	})
	assert.Equal(t, "outside/precious", contentsOf(at("outside/precious")))
}

func TestRenameCopyAndLink(t *testing.T) {
	at := tree(t, "一", "a longer name", "dir/")
	async(t, func(rt *nodeish.Runtime) {
		value(nodefs.CopyFile(rt, at("一"), at("a longer name"), 0))
		value(nodefs.Rename(rt, at("a longer name"), at("dir/copy")))
		value(nodefs.Link(rt, at("一"), at("hard")))
		value(nodefs.AppendFile(rt, at("hard"), []byte("二"), 0))
		value(nodefs.Unlink(rt, at("hard")))
		assert.ErrorIs(t, reason(nodefs.CopyFile(rt, at("dir"), at("一"), 0)), uv.EISDIR)
		assert.Len(t, value(nodefs.ReadDir(rt, at(""))), 2)
	})
	assert.Equal(t, "一", contentsOf(at("dir/copy")))
	assert.Equal(t, "一二", contentsOf(at("一")))
}

func TestSymbolicLinks(t *testing.T) {
	needSymlinks(t)
	at := tree(t, "a 目标")
	async(t, func(rt *nodeish.Runtime) {
		value(nodefs.Symlink(rt, "a 目标", at("link"), 0))
		assert.Equal(t, "a 目标", value(nodefs.Readlink(rt, at("link"))))
		assert.Equal(t, uvtest.Must(filepath.EvalSymlinks(at("a 目标"))), value(nodefs.Realpath(rt, at("link"))))
		assert.Equal(t, fs.ModeSymlink, value(nodefs.Lstat(rt, at("link"))).Mode().Type())
		assert.True(t, value(nodefs.Stat(rt, at("link"))).Mode().IsRegular())
	})
}
