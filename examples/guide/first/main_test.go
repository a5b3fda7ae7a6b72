package main

import (
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func TestMain(m *testing.M) { uvtest.Main(m, main) }

func TestGreets(t *testing.T) {
	server := uvtest.StartServer(t, "-addr", "127.0.0.1:0")
	response, err := http.Get("http://" + server.Addr.String() + "/world")
	require.NoError(t, err)
	defer response.Body.Close()
	assert.Equal(t, "Hello from /world\n", string(uvtest.Must(io.ReadAll(response.Body))))
}
