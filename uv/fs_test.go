package uv_test

import (
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestReadFileReturnsEveryByte(t *testing.T) {
	loop := uvtest.NewLoop(t)
	r := replyOf[[]byte](t, loop)
	var want, got [][]byte
	for _, size := range []int{4096, 0, 1, 8192, 300_000, 5} {
		data := uvtest.Must(io.ReadAll(io.LimitReader(rand.NewChaCha8([32]byte{byte(size)}), int64(size))))
		want, got = append(want, data), append(got, r.get(uv.ReadFile(loop, scratchFile(t, string(data)), r.take)))
	}
	assert.Equal(t, want, got)
}

func TestStatAgreesWithPackageOS(t *testing.T) {
	loop, path := uvtest.NewLoop(t), scratchFile(t, "text")
	r, want := replyOf[fs.FileInfo](t, loop), uvtest.Must(os.Stat(path))
	for _, got := range []fs.FileInfo{
		r.get(uv.Stat(loop, path, r.take)), r.get(uv.Lstat(loop, path, r.take)), r.get(openFile(t, loop, path, os.O_RDONLY).Stat(r.take)),
	} {
		assert.Equal(t, fs.FormatFileInfo(want), fs.FormatFileInfo(got))
		assert.Equal(t, want.ModTime(), got.ModTime())
		assert.EqualValues(t, 1, got.Sys().(*uv.FileStat).Nlink)
	}
	assert.True(t, r.get(uv.Stat(loop, filepath.Dir(path), r.take)).IsDir())

	volume := replyOf[uv.FSInfo](t, loop)
	info := volume.get(uv.Statfs(loop, path, volume.take))
	assert.Positive(t, info.BlockSize)
	assert.Positive(t, info.AvailableBlocks)
	assert.GreaterOrEqual(t, info.Blocks, info.AvailableBlocks)
}

func TestMakingMovingAndRemoving(t *testing.T) {
	loop, path := uvtest.NewLoop(t), scratchFile(t, "text")
	r, dir := errorReply(t, loop), filepath.Join(uvtest.TempDir(t), "新 目录")
	copied, moved, linked := filepath.Join(dir, "复制"), filepath.Join(dir, "moved"), filepath.Join(dir, "linked")
	r.get(uv.Mkdir(loop, dir, 0o755, r.takeError))
	r.get(uv.CopyFile(loop, path, copied, uv.CopyExclusive|uv.CopyClone, r.takeError))
	require.NoError(t, os.WriteFile(moved, []byte("replaced"), 0o644))
	r.get(uv.Rename(loop, copied, moved, r.takeError))
	r.get(uv.Link(loop, moved, linked, r.takeError))
	assert.True(t, os.SameFile(uvtest.Must(os.Stat(moved)), uvtest.Must(os.Stat(linked))))
	r.get(uv.Unlink(loop, moved, r.takeError))
	assertContents(t, "text", linked)
	r.get(uv.Unlink(loop, linked, r.takeError))
	r.get(uv.Rmdir(loop, dir, r.takeError))
	assert.NoDirExists(t, dir)
}

func TestTemporaryNames(t *testing.T) {
	prefix := filepath.Join(uvtest.TempDir(t), "临时 ")
	loop := uvtest.NewLoop(t)
	dirs, files, r := replyOf[string](t, loop), replyOf[*uv.File](t, loop), replyOf[int](t, loop)
	dir := dirs.get(uv.MkdirTemp(loop, prefix, dirs.take))
	f := closeAtEnd(t, loop, files.get(uv.CreateTemp(loop, prefix, files.take)))
	for _, name := range []string{dir, f.Name()} {
		assert.Regexp(t, `^[[:alnum:]]{6}$`, strings.TrimPrefix(name, prefix))
	}
	assert.DirExists(t, dir)
	r.get(f.Write([]byte("text"), r.take))
	assertContents(t, "text", f.Name())
}

func TestFileErrorsAreTheSameEverywhere(t *testing.T) {
	loop, file := uvtest.NewLoop(t), scratchFile(t, "text")
	dir, empty, missing := filepath.Dir(file), uvtest.TempDir(t), file+".missing"
	r, files, data := errorReply(t, loop), replyOf[*uv.File](t, loop), replyOf[[]byte](t, loop)
	info, names, entries, dirs := replyOf[fs.FileInfo](t, loop), replyOf[string](t, loop), replyOf[[]fs.DirEntry](t, loop), replyOf[*uv.Dir](t, loop)
	for want, errs := range map[uv.Errno][]error{
		uv.ENOENT: {
			files.wait(uv.Open(loop, missing, os.O_RDONLY, 0, files.take)),
			files.wait(uv.CreateTemp(loop, filepath.Join(missing, "x"), files.take)),
			data.wait(uv.ReadFile(loop, missing, data.take)),
			info.wait(uv.Stat(loop, "", info.take)),
			info.wait(uv.Lstat(loop, filepath.Join(missing, strings.Repeat("deep/", 100)), info.take)),
			names.wait(uv.Realpath(loop, missing, names.take)),
			names.wait(uv.Readlink(loop, missing, names.take)),
			entries.wait(uv.ReadDir(loop, missing, entries.take)),
			entries.wait(uv.ReadDir(loop, "", entries.take)),
			dirs.wait(uv.OpenDir(loop, missing, dirs.take)),
			dirs.wait(uv.OpenDir(loop, "", dirs.take)),
			r.wait(uv.Access(loop, missing, uv.AccessExists, r.takeError)),
			r.wait(uv.Chmod(loop, missing, 0o644, r.takeError)),
			r.wait(uv.Chtimes(loop, missing, time.Time{}, time.Now(), r.takeError)),
			r.wait(uv.Unlink(loop, missing, r.takeError)),
			r.wait(uv.Rmdir(loop, missing, r.takeError)),
			r.wait(uv.CopyFile(loop, missing, file, 0, r.takeError)),
		},
		uv.EEXIST: {
			files.wait(uv.Open(loop, file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644, files.take)),
			r.wait(uv.Mkdir(loop, dir, 0o755, r.takeError)),
			r.wait(uv.Link(loop, scratchFile(t, ""), file, r.takeError)),
			r.wait(uv.CopyFile(loop, scratchFile(t, ""), file, uv.CopyExclusive, r.takeError)),
		},
		uv.EISDIR: {
			files.wait(uv.Open(loop, dir, os.O_WRONLY, 0, files.take)),
			data.wait(uv.ReadFile(loop, dir, data.take)),
			r.wait(uv.Unlink(loop, empty, r.takeError)),
			r.wait(uv.Rename(loop, file, empty, r.takeError)),
			r.wait(uv.CopyFile(loop, empty, file, 0, r.takeError)),
			r.wait(uv.CopyFile(loop, file, empty, 0, r.takeError)),
		},
		uv.ENOTDIR: {
			info.wait(uv.Stat(loop, filepath.Join(file, "a", "b"), info.take)),
			entries.wait(uv.ReadDir(loop, file, entries.take)),
			dirs.wait(uv.OpenDir(loop, file, dirs.take)),
			r.wait(uv.Rmdir(loop, file, r.takeError)),
			r.wait(uv.Mkdir(loop, filepath.Join(file, "a"), 0o755, r.takeError)),
			r.wait(uv.Rename(loop, empty, file, r.takeError)),
		},
		uv.ENOTEMPTY: {r.wait(uv.Rmdir(loop, dir, r.takeError))},
		uv.EINVAL:    {names.wait(uv.Readlink(loop, file, names.take))},
	} {
		for i, err := range errs {
			assert.ErrorIs(t, err, want, "case %d", i)
		}
	}
	assertContents(t, "text", file)

	assert.Equal(t, &fs.PathError{Op: "stat", Path: missing, Err: uv.ENOENT}, info.wait(uv.Stat(loop, missing, info.take)))
	assert.ErrorIs(t, info.err, fs.ErrNotExist)
	assert.Nil(t, info.value)
	assert.Equal(t, &os.LinkError{Op: "rename", Old: missing, New: file, Err: uv.ENOENT}, r.wait(uv.Rename(loop, missing, file, r.takeError)))
}

func TestTheLastCodePointIsRefusedOnlyOnWindows(t *testing.T) {
	loop := uvtest.NewLoop(t)
	r := errorReply(t, loop)
	request, err := uv.Access(loop, "\U0010FFFF", uv.AccessExists, r.takeError)
	if runtime.GOOS == "windows" {
		assert.ErrorIs(t, err, uv.EINVAL)
	} else {
		assert.Error(t, r.wait(request, err))
	}
}

func TestChmodAndAccess(t *testing.T) {
	loop, path := uvtest.NewLoop(t), scratchFile(t, "")
	r, f := errorReply(t, loop), openFile(t, loop, path, os.O_RDWR)
	writable := func() bool { return uvtest.Must(os.Stat(path)).Mode()&0o200 != 0 }
	r.get(uv.Chmod(loop, path, 0o444, r.takeError))
	assert.False(t, writable())
	denied := uv.AccessExecute // even to root
	if runtime.GOOS == "windows" {
		denied = uv.AccessWrite
	}
	assert.ErrorIs(t, r.wait(uv.Access(loop, path, denied, r.takeError)), uv.EACCES)
	r.get(uv.Chmod(loop, path, 0o644, r.takeError))
	r.get(uv.Access(loop, path, uv.AccessRead|uv.AccessWrite, r.takeError))
	r.get(f.Chmod(0o444, r.takeError))
	assert.False(t, writable())
	r.get(uv.Chown(loop, path, -1, -1, r.takeError))
}

func TestFileTimesKeepMicroseconds(t *testing.T) {
	loop, path := uvtest.NewLoop(t), scratchFile(t, "")
	r, info, f := errorReply(t, loop), replyOf[fs.FileInfo](t, loop), openFile(t, loop, path, os.O_RDWR)
	same := func(want, got time.Time) {
		t.Helper()
		if runtime.GOOS == "windows" {
			assert.WithinDuration(t, want, got, 4*time.Microsecond) // set twice, each within two
		} else {
			assert.Equal(t, want.UnixMicro(), got.UnixMicro())
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		const year2100 = 4102444800e6
		atime, mtime := time.UnixMicro(random.Int64N(year2100)), time.UnixMicro(random.Int64N(year2100))
		r.get(uv.Chtimes(loop, path, atime, time.Time{}, r.takeError))
		r.get(f.Chtimes(time.Time{}, mtime, r.takeError))
		got := info.get(uv.Stat(loop, path, info.take))
		same(atime, got.Sys().(*uv.FileStat).AccessTime)
		same(mtime, got.ModTime())
	}
}

func TestRealpathResolvesDots(t *testing.T) {
	loop, path := uvtest.NewLoop(t), scratchFile(t, "")
	r, dir := replyOf[string](t, loop), filepath.Dir(path)
	crooked := dir + "/../" + filepath.Base(dir) + "/./" + scratchName
	assert.Equal(t, uvtest.Must(filepath.EvalSymlinks(path)), r.get(uv.Realpath(loop, crooked, r.take)))
}

func TestSymbolicLinks(t *testing.T) {
	uvtest.SkipOnWine(t, "Wine cannot make symbolic links")
	loop, path := uvtest.NewLoop(t), scratchFile(t, "text")
	r, names, info, link := errorReply(t, loop), replyOf[string](t, loop), replyOf[fs.FileInfo](t, loop), path+".link"
	r.get(uv.Symlink(loop, scratchName, link, 0, r.takeError))
	assert.Equal(t, scratchName, names.get(uv.Readlink(loop, link, names.take)))
	assert.Equal(t, uvtest.Must(filepath.EvalSymlinks(path)), names.get(uv.Realpath(loop, link, names.take)))
	then := time.Unix(1e9, 0)
	r.get(uv.Lchtimes(loop, link, time.Time{}, then, r.takeError))
	assert.Equal(t, fs.ModeSymlink, info.get(uv.Lstat(loop, link, info.take)).Mode().Type())
	assert.Equal(t, then, info.value.ModTime())
	assert.EqualValues(t, 4, info.get(uv.Stat(loop, link, info.take)).Size())
	assert.NotEqual(t, then, info.value.ModTime())
}

// populatedDir returns a directory and the sorted lines that describe its entries.
func populatedDir(t *testing.T) (dir string, lines []string) {
	dir = filepath.Dir(scratchFile(t, "text"))
	require.NoError(t, os.Mkdir(filepath.Join(dir, "Zoo"), 0o755))
	for i := range 150 {
		require.NoError(t, os.WriteFile(filepath.Join(dir, fmt.Sprint("file ", i)), nil, 0o644))
	}
	return dir, entryLines(uvtest.Must(os.ReadDir(dir)))
}

func entryLines(entries []fs.DirEntry) (lines []string) {
	for _, entry := range entries {
		lines = append(lines, fs.FormatDirEntry(entry))
	}
	return lines
}

func TestReadDirAgreesWithPackageOS(t *testing.T) {
	loop := uvtest.NewLoop(t)
	dir, want := populatedDir(t)
	r := replyOf[[]fs.DirEntry](t, loop)
	entries := r.get(uv.ReadDir(loop, dir, r.take))
	require.Equal(t, want, entryLines(entries))
	last := entries[len(entries)-1]
	assert.EqualValues(t, 4, uvtest.Must(last.Info()).Size())
	require.NoError(t, os.Remove(filepath.Join(dir, last.Name())))
	_, err := last.Info()
	assert.ErrorIs(t, err, fs.ErrNotExist)
	assert.Empty(t, r.get(uv.ReadDir(loop, uvtest.TempDir(t), r.take)))
}

func TestOverlappingDirReadsAndCloseTakeTurns(t *testing.T) {
	loop := uvtest.NewLoop(t)
	path, want := populatedDir(t)
	dirs, r := replyOf[*uv.Dir](t, loop), errorReply(t, loop)
	dir := dirs.get(uv.OpenDir(loop, path, dirs.take))
	assert.Equal(t, path, dir.Name())
	var all []fs.DirEntry
	var results []string
	collect := func(entries []fs.DirEntry, err error) {
		all, results = append(all, entries...), append(results, fmt.Sprint(len(entries), err))
	}
	assert.ErrorIs(t, refusalOf(dir.Read(0, collect)), uv.EINVAL)
	for _, n := range []int{1, 100, 1 << 30, 1} {
		uvtest.Must(dir.Read(n, collect))
	}
	r.get(uv.Request{}, dir.Close(r.takeError))
	assert.ErrorIs(t, refusalOf(dir.Read(1, collect)), uv.ErrClosed)
	assert.Equal(t, []string{"1 <nil>", "100 <nil>", "51 <nil>", "0 EOF"}, results)
	assert.Equal(t, slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(entryLines(all))))
}
