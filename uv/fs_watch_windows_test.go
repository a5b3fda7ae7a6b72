package uv_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestFSEventWatchesAShortName(t *testing.T) {
	dir := filepath.Join(uvtest.TempDir(t), "a rather long name")
	require.NoError(t, os.Mkdir(dir, 0o755))
	short := make([]uint16, syscall.MAX_PATH)
	uvtest.Must(syscall.GetShortPathName(uvtest.Must(syscall.UTF16PtrFromString(dir)), &short[0], syscall.MAX_PATH))
	awaitChange(t, syscall.UTF16ToString(short), false, uv.FSChange{Name: "new", Renamed: true}, func() error {
		return os.WriteFile(filepath.Join(dir, "new"), nil, 0o644)
	})
}
