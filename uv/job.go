package uv

import (
	"io"
	"io/fs"
	"os"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// A job is a request that runs one cbridge.Call. Jobs are recycled with their C
// memory, so a request allocates only its result.
type job struct {
	native cbridge.Job
	jobState
}

type jobState struct {
	poolTicket
	label
	loop  *Loop
	id    cbridge.ID
	scope *loopcore.Scope
	done  outcome

	// Each open file runs its jobs in order, so a job starts only when its turn has come
	// in every file that it uses. turns holds the files in which it has, and awaited
	// counts the others.
	turns   [2]*descriptor
	awaited int
	// target is the file or directory on which the job was asked for, if any.
	target *descriptor
}

// An outcome is a completion callback that knows how to read its job's result.
// The implementations are function types, which need no allocation.
type outcome interface {
	// deliver runs the callback. status is a count or descriptor if err is nil.
	deliver(j *job, status int64, err error)
	// missing reports whether the callback is nil although the operation needs one.
	missing() bool
}

// A label is what errors and reports say about an operation.
type label struct {
	op            cbridge.Op
	path, newPath string
}

var opNames = [...]string{
	cbridge.OpOpen: "open", cbridge.OpClose: "close", cbridge.OpRead: "read", cbridge.OpWrite: "write",
	cbridge.OpReadFile: "readfile", cbridge.OpSendFile: "sendfile", cbridge.OpCopyFile: "copyfile",
	cbridge.OpTrySendFile: "sendfile",
	cbridge.OpStat:        "stat", cbridge.OpLstat: "lstat", cbridge.OpFstat: "fstat", cbridge.OpStatfs: "statfs",
	cbridge.OpUnlink: "unlink", cbridge.OpRename: "rename", cbridge.OpAccess: "access",
	cbridge.OpMkdir: "mkdir", cbridge.OpRmdir: "rmdir", cbridge.OpMkdtemp: "mkdtemp", cbridge.OpMkstemp: "mkstemp",
	cbridge.OpScandir: "scandir", cbridge.OpOpendir: "opendir", cbridge.OpReaddir: "readdir", cbridge.OpClosedir: "closedir",
	cbridge.OpFsync: "fsync", cbridge.OpFdatasync: "fdatasync", cbridge.OpFtruncate: "ftruncate",
	cbridge.OpChmod: "chmod", cbridge.OpFchmod: "fchmod",
	cbridge.OpUtime: "utime", cbridge.OpFutime: "futime", cbridge.OpLutime: "lutime",
	cbridge.OpLink: "link", cbridge.OpSymlink: "symlink", cbridge.OpReadlink: "readlink", cbridge.OpRealpath: "realpath",
	cbridge.OpChown: "chown", cbridge.OpFchown: "fchown", cbridge.OpLchown: "lchown",
	cbridge.OpRandom: "random", cbridge.OpWork: "work",
}

// fail wraps cause as package os would.
func (l label) fail(cause error) error {
	switch name := opNames[l.op]; l.op {
	case cbridge.OpRename, cbridge.OpLink, cbridge.OpSymlink, cbridge.OpCopyFile, cbridge.OpSendFile:
		return &os.LinkError{Op: name, Old: l.path, New: l.newPath, Err: cause}
	case cbridge.OpRandom, cbridge.OpWork:
		return opError(name, "", cause)
	default:
		return &fs.PathError{Op: name, Path: l.path, Err: cause}
	}
}

func (l label) closes() bool { return l.op == cbridge.OpClose || l.op == cbridge.OpClosedir }

// maxSpareJobs is how many finished jobs a loop keeps.
const maxSpareJobs = 256

// submit checks a call that needs no open file and gives it to the pool.
// invalid, if not nil, is what is wrong with its other arguments.
func (l *Loop) submit(call *cbridge.Call, done outcome, invalid error) (Request, error) {
	about := label{call.Op, call.Path, call.NewPath}
	if err := firstError(l.checkAccepting(), checkPath(call.Path), checkPath(call.NewPath), invalid); err != nil {
		return Request{}, about.fail(err)
	}
	j, err := l.newJob(call, about, done)
	if err != nil {
		return Request{}, err
	}
	j.start()
	return Request{l, j.id}, nil
}

func firstError(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// newJob enters a job in the table without starting it.
func (l *Loop) newJob(call *cbridge.Call, about label, done outcome) (*job, error) {
	if done.missing() {
		return nil, about.fail(errNilCallback)
	}
	var j *job
	if last := len(l.spareJobs) - 1; last >= 0 {
		j, l.spareJobs = l.spareJobs[last], l.spareJobs[:last]
	} else {
		j = new(job)
	}
	if code := j.native.Prepare(call); code < 0 {
		j.native.Free()
		return nil, about.fail(Errno(code))
	}
	j.label, j.loop, j.scope, j.done = about, l, l.core.Capture(), done
	j.id = l.table.Add(j)
	return j, nil
}

func (j *job) start() {
	if j.closes() && j.loop.closing {
		j.finishLater(j.native.Run()) // close it here: the pool may be stuck, and the loop is closing
		return
	}
	j.c = j.native.Submit(j.loop.core.Native, j.id)
}

// finishLater completes a job that never went to the pool.
func (j *job) finishLater(status int) {
	j.loop.completeLater(nil, func(error) {
		j.loop.table.Remove(j.id).notify(cbridge.Event{Status: int64(status)})
	}, nil)
}

func (j *job) cancel() bool {
	switch {
	case j.closes() || j.canceled:
		return false
	case j.awaited > 0:
		j.canceled = true
		j.finishLater(cbridge.ECANCELED)
		return true
	}
	return j.poolTicket.cancel()
}

// shut cancels the job because the loop is closing. A job with no callback is left to
// finish, since it could not report the cancellation. So are the other jobs of its file,
// or a later write could land where a cancelled one belonged.
func (j *job) shut() {
	if !j.unheard() && (j.target == nil || j.target.unheard == 0) {
		j.cancel()
	}
}

// unheard reports whether the job could be cancelled and has no callback.
func (j *job) unheard() bool {
	switch done := j.done.(type) {
	case errorOutcome:
		return done == nil && !j.closes()
	case writeOutcome:
		return done == nil
	case sendOutcome:
		return done == nil
	}
	return false
}

func (j *job) notify(event cbridge.Event) {
	j.native.Unpin()
	if j.target != nil && j.unheard() {
		j.target.unheard--
	}
	for _, d := range j.turns {
		if d != nil {
			d.endTurn()
		}
	}
	var err error
	switch {
	case event.Status == cbridge.EOF:
		err = io.EOF
	case event.Status == cbridge.EFBIG && j.op == cbridge.OpReadFile:
		err = j.fail(errFileTooLarge)
	case event.Status < 0:
		err = j.fail(Errno(event.Status))
	}
	j.done.deliver(j, event.Status, err)

	l := j.loop
	j.jobState = jobState{}
	if l.closing || len(l.spareJobs) == maxSpareJobs {
		j.native.Free()
		return
	}
	j.native.Reset()
	l.spareJobs = append(l.spareJobs, j)
}

func (j *job) invoke(f func()) { j.loop.core.Invoke(j.scope, f) }

func (j *job) describe() loopcore.Resource {
	return loopcore.Resource{Kind: opNames[j.op], Subject: j.path, KeepsAlive: true, Scope: j.scope}
}

func (l *Loop) freeSpareJobs() {
	for _, j := range l.spareJobs {
		j.native.Free()
	}
	l.spareJobs = nil
}

// errorOutcome is the callback of an operation with no result. It may be nil.
type errorOutcome func(error)

func (errorOutcome) missing() bool { return false }

func (done errorOutcome) deliver(j *job, _ int64, err error) { j.loop.complete(j.scope, done, err) }
