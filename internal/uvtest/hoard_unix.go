//go:build unix

package uvtest

import (
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// A Hoard holds descriptors so that nothing else can have them.
type Hoard struct{ held []int }

// LimitDescriptors lowers the limit of this process for good, so use it under [Isolate].
func LimitDescriptors() error {
	return syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 128, Max: 128})
}

// TakeAllDescriptors calls [LimitDescriptors], and leaves none free until the test ends.
func TakeAllDescriptors(t testing.TB) *Hoard {
	h, err := NewHoard()
	require.NoError(t, err)
	t.Cleanup(h.ReleaseAll)
	return h
}

// NewHoard is [TakeAllDescriptors] for a program that is no test.
func NewHoard() (*Hoard, error) {
	h, err := &Hoard{}, LimitDescriptors()
	for err == nil {
		var fd int
		if fd, err = syscall.Open(os.DevNull, syscall.O_RDONLY|syscall.O_CLOEXEC, 0); err == nil {
			h.held = append(h.held, fd)
		}
	}
	if err == syscall.EMFILE { //nolint:errorlint // never wrapped
		err = nil
	}
	return h, err
}

// Release frees count descriptors, and reports whether it held so many.
func (h *Hoard) Release(count int) bool {
	freed := min(count, len(h.held))
	for _, fd := range h.held[:freed] {
		_ = syscall.Close(fd) // it is open
	}
	h.held = h.held[freed:]
	return freed == count
}

// ReleaseAll frees the rest.
func (h *Hoard) ReleaseAll() { h.Release(len(h.held)) }
