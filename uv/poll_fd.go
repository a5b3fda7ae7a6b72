package uv

import (
	"errors"
	"math"
	"runtime"
	"strconv"
	"syscall"
)

// NewPollFD is [NewPoll] for a descriptor that C code owns, or on Windows a SOCKET. The
// handle never closes fd. Close the handle when the library is done with fd. The library
// may safely close fd first, but the handle has a duplicate, so the socket stays open
// until the handle is closed too.
//
// It fails with [EBADF] if fd is not open, and with [EEXIST] if the loop has an open
// handle that was made for the same number.
func NewPollFD(loop *Loop, fd uintptr) (*Poll, error) {
	err := loop.checkAccepting()
	if err != nil {
		return nil, opError("watch descriptor", "", err)
	}
	var p *Poll
	if _, watched := loop.watchedFDs[fd]; watched {
		err = refuse(EEXIST, "it is watched already; start that handle again, or close it first")
	} else if runtime.GOOS != "windows" && fd > math.MaxInt32 {
		err = EBADF
	} else if p, err = NewPoll(loop, foreignFD(fd)); err != nil {
		err = errors.Unwrap(err) // it is wrapped again below, with the descriptor's number
	}
	if err != nil {
		return nil, opError("watch descriptor", strconv.Itoa(int(fd)), err)
	}
	if loop.watchedFDs == nil {
		loop.watchedFDs = map[uintptr]struct{}{}
	}
	loop.watchedFDs[fd], p.original, p.isForeign = struct{}{}, foreignFD(fd), true
	return p, nil
}

// A foreignFD lends a bare descriptor to the code that adopts a [syscall.Conn].
type foreignFD uintptr

func (fd foreignFD) SyscallConn() (syscall.RawConn, error) { return fd, nil }

func (fd foreignFD) Control(f func(uintptr)) error {
	f(uintptr(fd))
	return nil
}

func (foreignFD) Read(func(uintptr) bool) error  { return ENOTSUP }
func (foreignFD) Write(func(uintptr) bool) error { return ENOTSUP }
