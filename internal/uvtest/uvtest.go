// Package uvtest holds what the tests of every package share.
package uvtest

import (
	"net/netip"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/loopcore"
	"github.com/uvgo-dev/uvgo/uv"
)

// AnyPort is a free port on the IPv4 loopback address.
var AnyPort = netip.MustParseAddrPort("127.0.0.1:0")

// NewLoop returns a loop that is closed when the test ends. The test fails if
// it leaves a handle, request or file open; a handle that is closing is fine.
// In the loop's callbacks use assert, not require, which would abandon it.
func NewLoop(t testing.TB) *uv.Loop {
	t.Helper()
	loop, err := uv.NewLoop()
	require.NoError(t, err)
	t.Cleanup(func() {
		if core := loopcore.Of(loop); core.Owned() {
			if !t.Failed() {
				assert.Empty(t, leaks(loop), "left open on the loop")
			}
			assert.NoError(t, loop.Close())
		}
	})
	return loop
}

// leaks gives closing handles the few iterations that they need.
func leaks(loop *uv.Loop) []string {
	const iterations = 100
	driver := loopcore.Of(loop).Driver
	for i := 0; i < iterations && len(driver.Resources()) > 0; i++ {
		_, _ = loop.RunNoWait() // the loop is open and idle, so it cannot fail
	}
	var names []string
	for _, resource := range driver.Resources() {
		names = append(names, resource.String())
	}
	return names
}

// Resources returns the handles, requests and files that are on the loop, whether or
// not they keep it alive.
func Resources(loop *uv.Loop) []Resource { return loopcore.Of(loop).Driver.Resources() }

// A Resource describes something that is open or pending on a loop.
type Resource = loopcore.Resource

// Must unwraps a constructor's results, and panics if it failed.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Full reports whether the long tests were asked for, by build.sh test --full.
func Full() bool { return os.Getenv("UVGO_FULL") == "1" }

// SkipOnWine skips the test under Wine, but not on Windows. reason names the gap.
func SkipOnWine(t testing.TB, reason string) {
	t.Helper()
	if OnWine() {
		t.Skip(reason)
	}
}

// OnQEMU reports whether the test runs under qemu-user.
func OnQEMU() bool { return runtime.GOOS == "linux" && os.Getenv("UVGO_EXEC") != "" }

// SkipOnQEMU skips the test under qemu-user. reason names the gap.
func SkipOnQEMU(t testing.TB, reason string) {
	t.Helper()
	if OnQEMU() {
		t.Skip(reason)
	}
}

// SkipOnASan skips a test that counts allocations, which AddressSanitizer adds to.
func SkipOnASan(t testing.TB) {
	t.Helper()
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-asan", Value: "true"}) {
		t.Skip("AddressSanitizer moves variables to the heap")
	}
}

// Plain reports whether the build has the tag uvgo_plain.
func Plain() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.ContainsFunc(info.Settings, func(s debug.BuildSetting) bool {
		return s.Key == "-tags" && slices.Contains(strings.Split(s.Value, ","), "uvgo_plain")
	})
}

// SkipOnWindows skips the test there. reason names the difference.
func SkipOnWindows(t testing.TB, reason string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip(reason)
	}
}
