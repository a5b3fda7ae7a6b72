package uv

import (
	"math"
	"strconv"
	"sync"
	"syscall"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// A Descriptor is an open socket, pipe or file that belongs to no loop. Any
// goroutine may use it, so it is how a socket moves between loops: call Dup on
// one loop and [AdoptTCP] on the other. It must be closed, which does not affect
// the handles made from it.
type Descriptor struct{ shared *rawDescriptor }

// rawDescriptor is shared by the copies of a Descriptor.
type rawDescriptor struct {
	mu     sync.RWMutex
	d      cbridge.Descriptor
	closed bool
}

func newDescriptor(d cbridge.Descriptor) *Descriptor { return &Descriptor{&rawDescriptor{d: d}} }

// InheritedDescriptor takes over a descriptor that the parent process passed to
// this one, numbered 3 or more by its place in [ProcessOptions.Stdio]. It works
// on Windows too, where os.NewFile does not know these numbers. It fails with
// [EBADF] unless the descriptor was inherited and has not been taken.
func InheritedDescriptor(number int) (*Descriptor, error) {
	const op = "take inherited descriptor"
	if number < 3 || number > math.MaxInt32 {
		return nil, opError(op, strconv.Itoa(number), refuse(EINVAL, "the number must be 3 or more; use os.Stdin, os.Stdout or os.Stderr"))
	}
	syscall.ForkLock.Lock()
	defer syscall.ForkLock.Unlock()
	d, code := cbridge.InheritedDescriptor(number)
	if code < 0 {
		return nil, opError(op, strconv.Itoa(number), Errno(code))
	}
	return newDescriptor(d), nil
}

// Close closes the descriptor. Closing again returns [ErrClosed].
func (d *Descriptor) Close() error {
	if d == nil || d.shared == nil {
		return opError("close", "descriptor", ErrClosed)
	}
	raw := d.shared
	raw.mu.Lock()
	defer raw.mu.Unlock()
	if raw.closed {
		return opError("close", "descriptor", ErrClosed)
	}
	raw.closed = true
	raw.d.Close()
	return nil
}

// SyscallConn gives access to the system's descriptor, as for setting a socket
// option. Of the result's methods, only Control is supported.
func (d *Descriptor) SyscallConn() (syscall.RawConn, error) {
	if d == nil || d.shared == nil {
		return nil, ErrClosed
	}
	return d.shared, nil
}

func (r *rawDescriptor) Control(f func(fd uintptr)) error {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if r.closed {
		return ErrClosed
	}
	f(uintptr(r.d))
	return nil
}

func (r *rawDescriptor) Read(func(uintptr) bool) error  { return ENOTSUP }
func (r *rawDescriptor) Write(func(uintptr) bool) error { return ENOTSUP }

// Dup returns a duplicate of the stream's descriptor (uv_fileno), once it is
// bound or connected. The socket or pipe stays open until both are closed.
func (s *stream) Dup() (*Descriptor, error) {
	err := s.checkSocket()
	if err == nil && s.phase == streamConnecting {
		err = s.phaseError()
	}
	if err != nil {
		return nil, s.fail("duplicate", err)
	}
	d, err := s.duplicate()
	if err != nil {
		return nil, s.fail("duplicate", err)
	}
	return newDescriptor(d), nil
}

// duplicate copies the descriptor of an open handle.
func (h *handle) duplicate() (cbridge.Descriptor, error) {
	d, code := h.c.Descriptor()
	if code == 0 {
		d, code = d.Dup()
	}
	return d, errorOf(code)
}

// A DescriptorKind says what a descriptor refers to, and so what can adopt it.
type DescriptorKind int

// The kinds of descriptor.
const (
	KindUnknown DescriptorKind = cbridge.KindUnknown
	KindFile    DescriptorKind = cbridge.KindFile // also a device other than a terminal
	KindPipe    DescriptorKind = cbridge.KindPipe // also, except on Windows, a Unix stream socket
	KindTCP     DescriptorKind = cbridge.KindTCP
	KindUDP     DescriptorKind = cbridge.KindUDP
	KindTTY     DescriptorKind = cbridge.KindTTY
)

// String returns the kind in words, such as "TCP socket".
func (k DescriptorKind) String() string {
	switch k {
	case KindFile:
		return "file"
	case KindPipe:
		return "pipe"
	case KindTCP:
		return "TCP socket"
	case KindUDP:
		return "UDP socket"
	case KindTTY:
		return "terminal"
	default:
		return "descriptor of unknown kind"
	}
}

// KindOf says what c refers to (uv_guess_handle). Any goroutine may call it.
func KindOf(c syscall.Conn) (DescriptorKind, error) {
	var kind DescriptorKind
	err := withDescriptor(c, func(d cbridge.Descriptor) { kind = DescriptorKind(d.Kind()) })
	return kind, opError("inspect descriptor", "", err)
}

// withDescriptor calls f with c's descriptor. It avoids os.File's Fd, which would make
// the file blocking.
func withDescriptor(c syscall.Conn, f func(cbridge.Descriptor)) error {
	if c == nil {
		return refuse(EINVAL, "the file or socket is nil")
	}
	raw, err := c.SyscallConn()
	if err != nil {
		return err
	}
	if raw.Control(func(fd uintptr) { f(cbridge.Descriptor(fd)) }) != nil {
		return ErrClosed // os has its own error for a closed file, which errors.Is cannot match
	}
	return nil
}

func duplicateConn(c syscall.Conn) (dup cbridge.Descriptor, err error) {
	var code int
	if err := withDescriptor(c, func(d cbridge.Descriptor) { dup, code = d.Dup() }); err != nil {
		return 0, err
	}
	return dup, errorOf(code)
}
