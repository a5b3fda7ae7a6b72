package uv_test

import (
	"os"
	"regexp"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func descriptorTableSize() int {
	size := regexp.MustCompile(`FDSize:\s*(\d+)`).FindSubmatch(uvtest.Must(os.ReadFile("/proc/self/status")))
	return uvtest.Must(strconv.Atoi(string(size[1])))
}

func TestListeningGrowsTheDescriptorTableAndOpensNothing(t *testing.T) {
	uvtest.Isolate(t, func() {
		const limit = 1000
		require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: limit, Max: limit}))
		require.Less(t, descriptorTableSize(), limit)
		listener := newTCP(t, uvtest.NewLoop(t))
		defer listener.Close(nil)
		require.NoError(t, listener.Bind(uvtest.AnyPort))
		before := openDescriptors()

		require.NoError(t, listener.Listen(0, func(*uv.TCP, error) {}))
		require.Eventually(t, func() bool { return descriptorTableSize() >= limit }, time.Minute, time.Millisecond)
		assert.Equal(t, before, openDescriptors())
	})
}
