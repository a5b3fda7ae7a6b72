package uv

import (
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// The outcomes of file-system jobs.
type (
	fileOutcome          func(*File, error)
	appendingFileOutcome func(*File, error)
	dirOutcome           func(*Dir, error)
	readOutcome          func(int, error)
	writeOutcome         func(int, error)
	sendOutcome          func(int64, error)
	bytesOutcome         func([]byte, error)
	pathOutcome          func(string, error)
	statOutcome          func(fs.FileInfo, error)
	statfsOutcome        func(FSInfo, error)
	entriesOutcome       func([]fs.DirEntry, error)
)

func (done fileOutcome) missing() bool          { return done == nil }
func (done appendingFileOutcome) missing() bool { return done == nil }
func (done dirOutcome) missing() bool           { return done == nil }
func (done readOutcome) missing() bool          { return done == nil }
func (done writeOutcome) missing() bool         { return false }
func (done sendOutcome) missing() bool          { return false }
func (done bytesOutcome) missing() bool         { return done == nil }
func (done pathOutcome) missing() bool          { return done == nil }
func (done statOutcome) missing() bool          { return done == nil }
func (done statfsOutcome) missing() bool        { return done == nil }
func (done entriesOutcome) missing() bool       { return done == nil }

// report runs done with the job's result, or with the zero value if it failed. The
// result is made before the callback is invoked. A runtime that is ending skips
// callbacks, and an opened file must still enter the loop's table so that it gets
// closed.
func report[T any](j *job, done func(T, error), err error, result func() T) {
	var value T
	if err == nil {
		value = result()
	}
	j.invoke(func() { done(value, err) })
}

func (j *job) openedFile(fd int64, appends bool) *File {
	name := j.path
	if j.op == cbridge.OpMkstemp {
		name = string(j.native.Output())
	}
	f := &File{descriptor: descriptor{fd: cbridge.FD(fd)}, appends: appends}
	f.init(j.loop, j.scope, name)
	return f
}

func (done fileOutcome) deliver(j *job, fd int64, err error) {
	report(j, done, err, func() *File { return j.openedFile(fd, false) })
}

func (done appendingFileOutcome) deliver(j *job, fd int64, err error) {
	report(j, done, err, func() *File { return j.openedFile(fd, true) })
}

func (done dirOutcome) deliver(j *job, _ int64, err error) {
	report(j, done, err, func() *Dir {
		d := &Dir{descriptor{dir: j.native.Dir()}}
		d.init(j.loop, j.scope, j.path)
		return d
	})
}

func (done readOutcome) deliver(j *job, _ int64, err error) {
	j.invoke(func() { done(int(j.native.Count()), err) })
}

func (done writeOutcome) deliver(j *job, status int64, err error) {
	if done != nil {
		readOutcome(done).deliver(j, status, err)
	}
}

func (done sendOutcome) deliver(j *job, _ int64, err error) {
	if done != nil {
		j.invoke(func() { done(j.native.Count(), err) })
	}
}

func (done bytesOutcome) deliver(j *job, _ int64, err error) {
	report(j, done, err, func() []byte { return append([]byte{}, j.native.Output()...) })
}

func (done pathOutcome) deliver(j *job, _ int64, err error) {
	report(j, done, err, func() string { return string(j.native.Output()) })
}

func (done statOutcome) deliver(j *job, _ int64, err error) {
	report(j, done, err, func() fs.FileInfo { return &fileInfo{j.path, j.native.Stat()} })
}

func (done statfsOutcome) deliver(j *job, _ int64, err error) {
	report(j, done, err, func() FSInfo {
		f := j.native.Statfs()
		return FSInfo{Type: f[0], BlockSize: f[1], Blocks: f[2], FreeBlocks: f[3], AvailableBlocks: f[4], Files: f[5], FreeFiles: f[6]}
	})
}

func (done entriesOutcome) deliver(j *job, _ int64, err error) {
	if err == nil && j.op == cbridge.OpReaddir && j.native.Count() == 0 {
		err = io.EOF
	}
	report(j, done, err, func() []fs.DirEntry {
		found := make([]dirEntry, 0, j.native.Count())
		for name, mode := range j.native.Entries() {
			found = append(found, dirEntry{dir: j.path, name: name, kind: fileMode(mode)})
		}
		if j.op == cbridge.OpScandir { // Windows has an order of its own
			slices.SortFunc(found, func(a, b dirEntry) int { return strings.Compare(a.name, b.name) })
		}
		entries := make([]fs.DirEntry, len(found))
		for i := range found {
			entries[i] = &found[i]
		}
		return entries
	})
}
