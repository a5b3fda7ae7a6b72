package uv

import (
	"runtime"
	"syscall"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// A Stdio says what one of a child's descriptors is (uv_stdio_container_t). The
// zero value is the null device for descriptors 0 to 2, and nothing for others.
type Stdio struct {
	childReads, childWrites, ipc bool
	// duplicate, if not nil, supplies a descriptor to inherit.
	duplicate func(*Loop) (cbridge.Descriptor, error)
	stream    Stream // closed once the child has it
}

// StdioInput is a new pipe that the child reads. [Process.Pipe] returns the
// parent's end, whose Shutdown ends the child's input.
func StdioInput() Stdio { return Stdio{childReads: true} }

// StdioOutput is a new pipe that the child writes.
func StdioOutput() Stdio { return Stdio{childWrites: true} }

// StdioDuplex is a new pipe that the child both reads and writes.
func StdioDuplex() Stdio { return Stdio{childReads: true, childWrites: true} }

// StdioIPC is a new two-way pipe that can carry handles. A Go child opens its end
// with [InheritedDescriptor] and [AdoptIPCPipe].
func StdioIPC() Stdio { return Stdio{childReads: true, childWrites: true, ipc: true} }

// StdioFrom shares c, such as os.Stdout or any other *os.File, with the child. c
// stays the caller's. As descriptor 0, 1 or 2 on Unix it becomes blocking, for
// this process too. On Windows it cannot be a socket.
func StdioFrom(c syscall.Conn) Stdio {
	return Stdio{duplicate: func(*Loop) (cbridge.Descriptor, error) { return duplicateConn(c) }}
}

// StdioFile shares an open file of the same loop with the child. f stays the
// caller's.
func StdioFile(f *File) Stdio {
	return Stdio{duplicate: func(loop *Loop) (cbridge.Descriptor, error) {
		switch {
		case f == nil:
			return 0, refuse(EINVAL, "a file in Stdio is nil")
		case f.loop != nil && f.loop != loop:
			return 0, refuse(EINVAL, "a file in Stdio belongs to another loop")
		case !f.open():
			return 0, ErrClosed
		}
		d, code := f.fd.Descriptor().Dup()
		return d, errorOf(code)
	}}
}

// StdioStream gives a connected stream of the same loop away to the child, as
// when one child's output is another's input. A successful Spawn closes it,
// because the child may make it blocking. On Windows it cannot be a [*TCP].
func StdioStream(s Stream) Stdio {
	return Stdio{stream: s, duplicate: func(loop *Loop) (cbridge.Descriptor, error) {
		switch {
		case isNilStream(s):
			return 0, refuse(EINVAL, "a stream in Stdio is nil")
		case s.Loop() != nil && s.Loop() != loop:
			return 0, refuse(EINVAL, "a stream in Stdio belongs to another loop")
		case !s.Readable() && !s.Writable():
			return 0, refuse(ENOTCONN, "a stream in Stdio is closed or not connected")
		case s.WriteQueueSize() > 0:
			return 0, refuse(EBUSY, "a stream in Stdio has writes queued, which would be lost")
		}
		return s.base().duplicate()
	}}
}

// A childStdio is a Stdio that is ready for the system.
type childStdio struct {
	Stdio
	pipe      *Pipe              // new, if the Stdio asks for one
	inherited cbridge.Descriptor // the result of duplicate, if there is one
}

func isNilStream(s Stream) bool {
	return s == nil || s == (*TCP)(nil) || s == (*Pipe)(nil) || s == (*TTY)(nil)
}

// inheritable returns a descriptor for the child, which the caller closes.
func (s Stdio) inheritable(loop *Loop) (cbridge.Descriptor, error) {
	d, err := s.duplicate(loop)
	if err != nil || runtime.GOOS != "windows" {
		return d, err
	}
	if kind := DescriptorKind(d.Kind()); kind != KindFile && kind != KindPipe && kind != KindTTY {
		d.Close()
		return 0, refuse(ENOTSUP, "a Windows child cannot inherit a "+kind.String()+"; send it over StdioIPC")
	}
	return d, nil
}
