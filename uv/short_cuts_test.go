package uv_test

import (
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/direct"
	"github.com/uvgo-dev/uvgo/internal/thread"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func hasAssembly() bool {
	return !uvtest.Plain() && (runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64")
}

func readsDirectly() bool {
	return hasAssembly() && runtime.GOOS == "linux" && !cbridge.LoadedVersion.AtLeast(53)
}

func TestTheShortCutsAreTakenUnlessTheBuildIsPlain(t *testing.T) {
	loop := uvtest.NewLoop(t)
	assert.Equal(t, hasAssembly(), thread.Word() != 0)
	assert.Equal(t, hasAssembly() && runtime.GOOS == "linux", direct.Available)

	conn := readableConns(t, loop, 1)[0]
	var stack string
	require.NoError(t, conn.ReadStart(func([]byte, error) {
		stack = string(debug.Stack())
		conn.Close(nil)
	}))
	require.NoError(t, loop.Run())
	require.NotEmpty(t, stack)
	assert.Equal(t, readsDirectly(), strings.Contains(stack, "(*Loop).readAll"), stack)
}

func TestAPlainBuildHasNoAssembly(t *testing.T) {
	const assembly = `{{if not .Standard}}{{join .SFiles " "}}{{end}}`
	assert.Empty(t, askGo(t, "list", "-tags=uvgo_plain", "-deps", "-f", assembly, ".", "../nodeish"))
	if hasAssembly() {
		assert.NotEmpty(t, askGo(t, "list", "-deps", "-f", assembly, "."))
	}
}
