//go:build unix

package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// buildFileserver builds examples/fileserver as this test was built, so that it links the same libuv.
func buildFileserver(t *testing.T) (program string) {
	program = filepath.Join(t.TempDir(), "fileserver")
	args := []string{"-C", "../fileserver", "build", "-o", program}
	info, _ := debug.ReadBuildInfo()
	for _, setting := range info.Settings {
		if slices.Contains([]string{"-asan", "-race", "-tags"}, setting.Key) {
			args = append(args, setting.Key+"="+setting.Value)
		}
	}
	output, err := exec.CommandContext(t.Context(), "go", args...).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return program
}

// serveFiles runs the fileserver on count random files, and returns each one's content by its URL.
func serveFiles(t *testing.T, count int) map[string][]byte {
	dir := t.TempDir()
	cmd := exec.CommandContext(t.Context(), buildFileserver(t), "-addr", "127.0.0.1:0", "-dir", dir)
	cmd.Stderr = os.Stderr
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // The test's context has killed it by then.
	line, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	addr := strings.TrimPrefix(strings.TrimSpace(line), "listening on ")

	files, random := map[string][]byte{}, rand.NewChaCha8([32]byte{})
	for i := range count {
		name, content := fmt.Sprint(i), make([]byte, i*1000)
		_, _ = random.Read(content) // It never fails.
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o644))
		files["http://"+addr+"/"+name] = content
	}
	return files
}

// An awkwardServer misbehaves as its paths say.
type awkwardServer struct {
	url string
	// hungUp gets a value when the client of /stall goes away.
	hungUp chan struct{}
}

func newAwkwardServer(t *testing.T) awkwardServer {
	hungUp, mux := make(chan struct{}, 1000), http.NewServeMux()
	begin := func(w http.ResponseWriter) {
		w.Header().Set("Content-Length", "100")
		fmt.Fprint(w, "part")
		w.(http.Flusher).Flush()
	}
	mux.HandleFunc("/ok", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "ok") })
	mux.Handle("/moved", http.RedirectHandler("/ok", http.StatusFound))
	mux.Handle("/circle", http.RedirectHandler("/circle", http.StatusFound))
	mux.HandleFunc("/stall", func(w http.ResponseWriter, r *http.Request) {
		begin(w)
		<-r.Context().Done()
		hungUp <- struct{}{}
	})
	mux.HandleFunc("/cut", func(w http.ResponseWriter, _ *http.Request) { begin(w) })
	mux.HandleFunc("/reset", func(w http.ResponseWriter, _ *http.Request) {
		begin(w)
		if conn, _, err := w.(http.Hijacker).Hijack(); err == nil {
			_ = conn.(*net.TCPConn).SetLinger(0) // The test sees whether it worked.
			conn.Close()
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return awkwardServer{server.URL, hungUp}
}

func (s awkwardServer) awaitHangUp(t *testing.T) {
	select {
	case <-s.hungUp:
	case <-time.After(time.Minute):
		require.FailNow(t, "the client has kept its connection")
	}
}
