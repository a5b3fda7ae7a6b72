package nodeish

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/uvgo-dev/uvgo/uv"
)

// ErrClosed is the error of whatever waits on a runtime that has ended. It also
// matches [uv.ErrClosed].
var ErrClosed error = closedError{}

// A nilFunctionError names the call that was given a nil function. It is a plain
// conversion and not a call of misuse, so that the checks that panic with it can be
// inlined.
type nilFunctionError string

func (call nilFunctionError) Error() string {
	return misuse(string(call), "the function is nil").Error()
}

type closedError struct{}

func (closedError) Error() string { return "nodeish: the runtime has ended" }
func (closedError) Unwrap() error { return uv.ErrClosed }

// A PanicError is a recovered panic, with its value and its stack. It unwraps to
// the value if that is an error.
type PanicError = uv.PanicError

// An ExitError is the result of a runtime that ended with an uncaught error or
// a non-zero exit code.
type ExitError struct {
	// Code is the status with which Node would have ended, from 0 to 255.
	Code int
	// Err is the uncaught error, or nil: a [*PanicError], a [*RejectionError], or
	// what was given to [Runtime.ReportUncaught].
	Err error
}

// Error returns the uncaught error, or else the code.
func (e *ExitError) Error() string {
	if e.Err == nil {
		return fmt.Sprintf("exit status %d", e.Code)
	}
	return "uncaught error: " + e.Err.Error()
}

// Unwrap returns the uncaught error.
func (e *ExitError) Unwrap() error { return e.Err }

// A RejectionError describes a promise that was rejected and had no handler by
// the end of the checkpoint.
type RejectionError struct {
	Err     error  // the reason
	Promise any    // the *Promise[T], to compare with one's own
	Site    string // the file and line that made it, with [WithDebug]; else empty
}

// Error returns the reason, and the site if it is known.
func (e *RejectionError) Error() string {
	if e.Site == "" {
		return "unhandled rejection: " + e.Err.Error()
	}
	return "unhandled rejection of the promise made at " + e.Site + ": " + e.Err.Error()
}

// Unwrap returns the reason.
func (e *RejectionError) Unwrap() error { return e.Err }

// An AggregateError is the reason with which [Any] rejects.
type AggregateError struct {
	Errors []error // one for each promise, in the order given
}

// Error lists the reasons.
func (e *AggregateError) Error() string {
	var text strings.Builder
	text.WriteString("no promise was fulfilled")
	for _, err := range e.Errors {
		text.WriteString("; ")
		text.WriteString(err.Error())
	}
	return text.String()
}

// Unwrap returns the reasons.
func (e *AggregateError) Unwrap() []error { return e.Errors }

func misuse(call, cause string) error { return errors.New("nodeish: " + call + ": " + cause) }

// joinErrors is errors.Join, except that a lone error stays itself.
func joinErrors(errs ...error) error {
	errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil })
	if len(errs) == 1 {
		return errs[0]
	}
	return errors.Join(errs...)
}
