package main

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func TestDropsAClientThatStopsReading(t *testing.T) {
	dir := uvtest.TempDir(t)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "large"), make([]byte, 1<<20), 0o644))
	server := uvtest.StartServer(t, "-addr", "127.0.0.1:0", "-dir", dir, "-send-timeout", "50ms")
	server.DialHTTP(t).RequireDroppedUnread(t, "/large")
	assert.Equal(t, http.StatusOK, server.DialHTTP(t).Get(t, "/"))
}

func TestSurvivesACrowdAtItsDescriptorLimit(t *testing.T) {
	dir := uvtest.TempDir(t)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "page"), []byte("text"), 0o644))
	server := uvtest.StartCrampedServer(t, "-addr", "127.0.0.1:0", "-dir", dir)
	early := server.DialHTTP(t)
	server.Crowd(t, func() {
		for _, target := range []string{"/page", "/", "/page"} {
			assert.Equal(t, http.StatusServiceUnavailable, early.Get(t, target), target)
		}
	})
	assert.Equal(t, http.StatusOK, server.DialHTTP(t).GetOnceAvailable(t, "/page"))
}
