//go:build unix

package files

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/uvgo-dev/uvgo/uv"
)

const (
	openNonblocking = unix.O_NONBLOCK
	openNoFollow    = unix.O_NOFOLLOW
)

// standardNames lead to the runtime's streams, and not to the process's.
var standardNames = map[string]int{"/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2}

func systemErrno(err error) (uv.Errno, bool) {
	errno, ok := errors.AsType[syscall.Errno](err)
	return -uv.Errno(errno), ok
}

func openPath(path string, flag int, mode uint32) (*os.File, error) {
	return os.OpenFile(path, flag, fileMode(mode))
}

// in calls f with a descriptor of the place's folder and its name there. It serves the
// calls that os.Root lacks, or has with other errors than the system's.
func (p place) in(f func(dir int, name string) error) error {
	if p.root == nil {
		return uninterrupted(func() error { return f(unix.AT_FDCWD, p.path) })
	}
	parent, err := p.root.OpenFile(filepath.Dir(p.name), os.O_RDONLY|unix.O_DIRECTORY|unix.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer func() { _ = parent.Close() }() // nothing was written to it
	return control(parent, func(dir uintptr) error {
		return uninterrupted(func() error { return f(int(dir), filepath.Base(p.name)) })
	})
}

func uninterrupted(f func() error) error {
	for {
		if err := f(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

// following returns the flag for a call that may follow a link. Under a root the walk
// has done that, so a link that is there now is not to be trusted.
func (p place) following(follow bool) int {
	if follow && p.root == nil {
		return 0
	}
	return unix.AT_SYMLINK_NOFOLLOW
}

func (p place) diskStatus(follow bool) (status Status, err error) {
	err = p.in(func(dir int, name string) (err error) {
		status, err = statusAt(dir, name, p.following(follow))
		return err
	})
	return status, err
}

func (p place) access(mode uv.AccessMode) error {
	return p.in(func(dir int, name string) error { return unix.Faccessat(dir, name, uint32(mode), 0) })
}

func (p place) chown(uid, gid int, follow bool) error {
	return p.in(func(dir int, name string) error { return unix.Fchownat(dir, name, uid, gid, p.following(follow)) })
}

func (p place) setTimes(accessed, modified time.Time, follow bool) error {
	first, firstErr := unix.TimeToTimespec(accessed)
	second, secondErr := unix.TimeToTimespec(modified)
	if firstErr != nil || secondErr != nil {
		return uv.EINVAL
	}
	return p.in(func(dir int, name string) error {
		return unix.UtimesNanoAt(dir, name, []unix.Timespec{first, second}, p.following(follow))
	})
}

func (p place) mkdir(mode uint32) error {
	return p.in(func(dir int, name string) error { return unix.Mkdirat(dir, name, mode) })
}

func (p place) rmdir() error {
	return p.in(func(dir int, name string) error { return unix.Unlinkat(dir, name, unix.AT_REMOVEDIR) })
}

func (p place) unlink() error {
	return p.in(func(dir int, name string) error { return unix.Unlinkat(dir, name, 0) })
}

func (p place) rename(to place) error {
	return p.in(func(dir int, name string) error {
		return to.in(func(toDir int, toName string) error { return unix.Renameat(dir, name, toDir, toName) })
	})
}

func (p place) link(to place) error {
	return p.in(func(dir int, name string) error {
		return to.in(func(toDir int, toName string) error { return unix.Linkat(dir, name, toDir, toName, 0) })
	})
}

func (p place) symlink(target string, _ LinkKind) error {
	return p.in(func(dir int, name string) error { return unix.Symlinkat(target, dir, name) })
}

func setTimesOf(file *os.File, accessed, modified time.Time) error {
	times := []unix.Timeval{unix.NsecToTimeval(accessed.UnixNano()), unix.NsecToTimeval(modified.UnixNano())}
	return control(file, func(fd uintptr) error { return unix.Futimes(int(fd), times) })
}

func (f *File) readDisk(p []byte, position int64) (int, error) {
	return f.transfer(unix.POLLIN, func(fd int) (int, error) {
		if position < 0 {
			return unix.Read(fd, p)
		}
		return unix.Pread(fd, p, position)
	})
}

// writeDisk avoids os.File's Write, which ends the process if standard output is a broken pipe.
func (f *File) writeDisk(p []byte, position int64) (written int, err error) {
	for written < len(p) && err == nil {
		var n int
		n, err = f.transfer(unix.POLLOUT, func(fd int) (int, error) {
			if position < 0 {
				return unix.Write(fd, p[written:])
			}
			return unix.Pwrite(fd, p[written:], position+int64(written))
		})
		written += n
	}
	return written, err
}

// writeIfReady spares a line of output the switch to another thread, which costs many times
// what the write does. A pipe that is ready takes this much at once, unless another writer
// fills it in that instant. A failure is left for writeDisk to meet again.
func (f *File) writeIfReady(p []byte) (n int) {
	limit := 512 // PIPE_BUF
	if runtime.GOOS == "linux" {
		limit = 4096
	}
	if len(p) > limit {
		return 0
	}
	_ = control(f.disk, func(fd uintptr) (err error) {
		wanted := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}
		if _, err = unix.Poll(wanted, 0); err == nil && wanted[0].Revents == unix.POLLOUT {
			n, err = unix.Write(int(fd), p)
		}
		return err
	})
	return max(n, 0)
}

// transfer makes one read or write. It waits for the file unless the script has asked for EAGAIN.
func (f *File) transfer(direction int16, call func(fd int) (int, error)) (n int, err error) {
	conn, err := f.disk.SyscallConn()
	if err != nil {
		return 0, err
	}
	when := conn.Read
	if direction == unix.POLLOUT {
		when = conn.Write
	}
	attempt := func(fd uintptr) bool {
		err = uninterrupted(func() (err error) {
			n, err = call(int(fd))
			return err
		})
		return !errors.Is(err, unix.EAGAIN) || !f.waits && !f.borrowed
	}
	waitErr := when(attempt)
	if errors.Is(err, unix.EAGAIN) && waitErr != nil && !errors.Is(waitErr, os.ErrDeadlineExceeded) {
		// Go does not poll a stream that was made non-blocking after it was opened, as a shared one can be.
		waitErr = conn.Control(func(fd uintptr) {
			for !attempt(fd) {
				_, _ = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: direction}}, -1) // the next attempt reports any failure
			}
		})
	}
	if waitErr != nil && err == nil {
		err = uv.EBADF
	}
	return max(n, 0), err
}
