package uv

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// ErrClosed is declared with a conversion, not with the type error. Otherwise go doc
// would list this package's constructors apart from their types.

// ErrClosed is the cause when a loop, handle or file is used after its Close.
// It also matches [fs.ErrClosed].
var ErrClosed = error(closedError{})

type closedError struct{}

func (closedError) Error() string        { return "use of a closed loop, handle or file" }
func (closedError) Is(target error) bool { return target == fs.ErrClosed }

// An Errno is one of libuv's error codes. It is not a syscall.Errno, but
// errors.Is matches it against the syscall constant of the same name, and
// against [fs.ErrNotExist], [fs.ErrExist], [fs.ErrPermission], [fs.ErrInvalid]
// and [errors.ErrUnsupported].
type Errno int

// Name returns the code's name, such as "ENOENT" (uv_err_name_r).
func (e Errno) Name() string { return cbridge.ErrorName(int(e)) }

// Error returns the code's meaning (uv_strerror_r) and its name.
func (e Errno) Error() string { return cbridge.ErrorText(int(e)) + " (" + e.Name() + ")" }

// Timeout reports whether the code is [ETIMEDOUT].
func (e Errno) Timeout() bool { return e == ETIMEDOUT }

// Temporary reports whether the same call may succeed later, for the codes for
// which a syscall.Errno says so: [EMFILE], [ENFILE], [EINTR], [EAGAIN] and
// [ETIMEDOUT]. net/http asks this before it accepts again.
func (e Errno) Temporary() bool {
	return e == EMFILE || e == ENFILE || e == EINTR || e == EAGAIN || e.Timeout()
}

// Is reports whether e matches target, for errors.Is.
func (e Errno) Is(target error) bool {
	switch target {
	case fs.ErrNotExist:
		return e == ENOENT
	case fs.ErrExist:
		return e == EEXIST || e == ENOTEMPTY
	case fs.ErrPermission:
		return e == EACCES || e == EPERM
	case fs.ErrInvalid:
		return e == EINVAL
	case errors.ErrUnsupported:
		return e == ENOSYS || e == ENOTSUP
	}
	twin, ok := syscallTwins[e]
	return ok && target == twin
}

// An OpError is the failure of an operation on a loop or handle. Operations on
// files report [*fs.PathError] and *os.LinkError instead.
type OpError struct {
	Op      string // such as "connect"
	Subject string // the address or name concerned, or empty
	Err     error  // matches an Errno or ErrClosed
}

// Error returns the operation, its subject and the cause.
func (e *OpError) Error() string {
	if e.Subject == "" {
		return e.Op + ": " + e.Err.Error()
	}
	return e.Op + " " + e.Subject + ": " + e.Err.Error()
}

// Unwrap returns the cause.
func (e *OpError) Unwrap() error { return e.Err }

// A PanicError is a panic that was recovered in a callback, so that it did not unwind
// through libuv.
type PanicError struct {
	Value any    // what was passed to panic
	Stack []byte // where that happened
}

// Error returns the value and the stack.
func (e *PanicError) Error() string { return fmt.Sprintf("%v\n\n%s", e.Value, e.Stack) }

// Unwrap returns the value if it is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

func repanic(p *loopcore.Panic) {
	if p != nil {
		panic((*PanicError)(p))
	}
}

// refusal is an Errno that the binding raised itself, with a cause more exact
// than the code's stock text.
type refusal struct {
	code  Errno
	cause string
}

func (r *refusal) Error() string { return r.cause + " (" + r.code.Name() + ")" }
func (r *refusal) Unwrap() error { return r.code }

func refuse(code Errno, cause string) error { return &refusal{code, cause} }

var (
	errNilCallback = refuse(EINVAL, "the callback is nil")
	errNilLoop     = refuse(EINVAL, "the loop is nil")
)

// errorOf converts one of libuv's results, which is a failure if negative.
func errorOf[T int | int64](code T) error {
	if code >= 0 {
		return nil
	}
	return Errno(code)
}

// opError wraps cause, unless it is nil.
func opError(op, subject string, cause error) error {
	if cause == nil {
		return nil
	}
	return &OpError{Op: op, Subject: subject, Err: cause}
}
