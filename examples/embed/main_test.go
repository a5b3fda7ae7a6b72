package main

import (
	"io"
	"io/fs"
	"net"
	"net/http"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func TestMain(m *testing.M) { uvtest.Main(m, main) }

func needPackages(t *testing.T) {
	if !uvtest.Full() {
		t.Skip("it needs the npm packages, which ./build.sh test --full supplies")
	}
	_, err := fs.Stat(app, "app/node_modules")
	require.NoError(t, err, errNoPackages)
}

func TestServesExpress(t *testing.T) {
	needPackages(t)
	t.Chdir(uvtest.TempDir(t)) // so that nothing can come from the folder app
	server := uvtest.StartServer(t, "-addr", "127.0.0.1:0")
	client := http.Client{Transport: &http.Transport{}}
	defer client.CloseIdleConnections()
	for _, c := range []struct {
		method, path, body string
		status             int
		want               string
	}{
		{"GET", "/", "", 200, "POST Go source"},
		{"POST", "/gofmt", `x:=[]string{"é","ü"}`, 200, `x := []string{"é", "ü"}`},
		{"POST", "/gofmt", "package p\nfunc {", 400, `{"error":"2:6: expected 'IDENT'`},
		{"POST", "/gofmt", strings.Repeat(" ", 101<<10), 413, "Too Large"},
		{"GET", "/server.ts", "", 404, "Cannot GET /server.ts"},
	} {
		response, err := client.Do(uvtest.Must(http.NewRequest(c.method, "http://"+server.Addr.String()+c.path, strings.NewReader(c.body))))
		require.NoError(t, err)
		assert.Equal(t, c.status, response.StatusCode)
		assert.Equal(t, "Express", response.Header.Get("X-Powered-By"))
		assert.Contains(t, string(uvtest.Must(io.ReadAll(response.Body))), c.want)
		require.NoError(t, response.Body.Close())
	}
	if runtime.GOOS != "windows" {
		require.NoError(t, server.Cmd.Process.Signal(syscall.SIGTERM))
		assert.NoError(t, server.Cmd.Wait())
	}
}

func TestSaysThatItsPortIsTaken(t *testing.T) {
	needPackages(t)
	taken := uvtest.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer taken.Close()
	output, err := uvtest.Program(t, "-addr", taken.Addr().String()).CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), "EADDRINUSE")
}

func TestSaysWhatIsMissing(t *testing.T) {
	require.ErrorIs(t, serve(fstest.MapFS{"app/server.ts": {}}, "127.0.0.1:0"), errNoPackages)
	for _, addr := range []string{"8080", "127.0.0.1:http", "127.0.0.1:*", "*:0", "127.0.0.1:65536"} {
		assert.ErrorContains(t, serve(app, addr), "is not HOST:PORT")
	}
}

func TestGrantsNothingButItsAddress(t *testing.T) {
	other := uvtest.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer other.Close()
	_, port, _ := net.SplitHostPort(other.Addr().String())
	t.Chdir(uvtest.TempDir(t))
	for _, script := range []string{
		"require('fs').readdirSync('.')",
		"require('fs').writeFileSync('new', '')",
		"require('net').connect(" + port + ", '127.0.0.1').end().unref()",
	} {
		files := fstest.MapFS{"app/server.ts": {Data: []byte(script)}, "app/node_modules/express/index.js": {}}
		assert.ErrorContains(t, serve(files, "127.0.0.1:0"), "ERR_ACCESS_DENIED", script)
	}
}
