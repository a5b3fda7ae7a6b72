//go:build unix

package uv

import (
	"testing"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// WithoutPIDFD makes Spawn wait as on a system that has no pidfd, until the test ends.
func WithoutPIDFD(t *testing.T) {
	openPIDFD = func(int) (cbridge.Descriptor, bool) { return 0, false }
	t.Cleanup(func() { openPIDFD = cbridge.OpenPIDFD })
}
