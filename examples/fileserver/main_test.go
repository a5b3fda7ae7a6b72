package main

import (
	"bufio"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func TestMain(m *testing.M) { uvtest.Main(m, main) }

// site serves a directory that lies beside secret.txt.
func site(t *testing.T) (server uvtest.Server, dir string) {
	dir = filepath.Join(uvtest.TempDir(t), "my site")
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "docs"), 0o755))
	for name, text := range map[string]string{"../secret.txt": "secret", "index.html": "<p>home", "empty": "", "docs/你好 世界.txt": "hello"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return uvtest.StartServer(t, "-addr", "127.0.0.1:0", "-dir", dir), dir
}

// ask sends request as it is, and returns the status and all that follows the head.
func ask(t *testing.T, server uvtest.Server, request string) (status int, body string) {
	conn := uvtest.Must(net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(server.Addr)))
	defer conn.Close()
	uvtest.Must(io.WriteString(conn, request))
	require.NoError(t, conn.CloseWrite())
	reader := bufio.NewReader(conn)
	response, err := http.ReadResponse(reader, &http.Request{Method: http.MethodHead})
	require.NoError(t, err)
	return response.StatusCode, string(uvtest.Must(io.ReadAll(reader)))
}

func get(target string) string { return "GET " + target + " HTTP/1.1\r\nHost: localhost\r\n\r\n" }

func TestAnswers(t *testing.T) {
	server, dir := site(t)
	secret := filepath.ToSlash(filepath.Join(dir, "..", "secret.txt"))
	for _, c := range []struct {
		request string
		status  int
		body    string
	}{
		{get("/"), 200, "<p>home"},
		{get("/empty?query"), 200, ""},
		{get("/docs/%E4%BD%A0%E5%A5%BD%20%E4%B8%96%E7%95%8C.txt"), 200, "hello"},
		{"GET /index.html HTTP/1.0\n\n", 200, "<p>home"},
		{"HEAD / HTTP/1.0\r\n\r\n", 200, ""},
		{get("/missing"), 404, ""},
		{get("/docs/"), 404, ""},
		{get("/../secret.txt"), 403, ""},
		{get("/docs/%2e%2e%2f%2e%2e%2fsecret.txt"), 403, ""},
		{get("/" + strings.ReplaceAll(secret, " ", "%20")), 403, ""},
		{get("/index.html%00"), 400, ""},
		{"nonsense\r\n\r\n", 400, ""},
		{"POST / HTTP/1.0\r\nContent-Length: 1\r\n\r\nx", 405, ""},
		{get("/" + strings.Repeat("a", maxHead)), 431, ""},
	} {
		status, body := ask(t, server, c.request)
		assert.Equal(t, c.status, status, "%.60q", c.request)
		assert.Equal(t, c.body, body, "%.60q", c.request)
	}
}

func TestFollowsOnlyLinksThatStayInside(t *testing.T) {
	uvtest.SkipOnWindows(t, "Wine cannot make symbolic links")
	server, dir := site(t)
	for link, target := range map[string]string{"inside": "index.html", "outside": "../secret.txt", "up": ".."} {
		require.NoError(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	for target, want := range map[string]int{"/inside": 200, "/outside": 403, "/up/secret.txt": 403} {
		status, _ := ask(t, server, get(target))
		assert.Equal(t, want, status, target)
	}
}

// largeFile makes a sparse file with random bytes at every MiB.
func largeFile(t *testing.T, path string, size int64) (checksum uint32) {
	file := uvtest.Must(os.Create(path))
	defer file.Close()
	random, mark := rand.NewChaCha8([32]byte{}), make([]byte, 100)
	for offset := int64(0); offset <= size; offset += 1 << 20 {
		uvtest.Must(random.Read(mark))
		uvtest.Must(file.WriteAt(mark, offset))
	}
	require.NoError(t, file.Truncate(size+1))
	uvtest.Must(file.Seek(0, io.SeekStart))
	return checksumOf(file)
}

func checksumOf(r io.Reader) uint32 {
	sum := crc32.NewIEEE()
	uvtest.Must(io.Copy(sum, r))
	return sum.Sum32()
}

func TestStreamsALargeFileInLittleMemory(t *testing.T) {
	size := int64(64 << 20)
	if uvtest.Full() {
		size = 1 << 30
	}
	server, dir := site(t)
	want := largeFile(t, filepath.Join(dir, "large"), size)
	url := "http://" + server.Addr.String() + "/large"
	atStart, measurable := server.PeakResident(t)

	stalled := uvtest.Must(http.Get(url))
	require.NoError(t, uvtest.Must(http.Get(url)).Body.Close(), "a client that leaves early")
	response := uvtest.Must(http.Get(url))
	assert.Equal(t, size+1, response.ContentLength)
	assert.Equal(t, want, checksumOf(response.Body))
	require.NoError(t, response.Body.Close())
	require.NoError(t, stalled.Body.Close())

	t.Run("curl", func(t *testing.T) {
		if _, err := exec.LookPath("curl"); err != nil {
			t.Skip("curl is not installed")
		}
		curl := exec.CommandContext(t.Context(), "curl", "--silent", "--fail", "--noproxy", "*", url)
		output := uvtest.Must(curl.StdoutPipe())
		require.NoError(t, curl.Start())
		assert.Equal(t, want, checksumOf(output))
		assert.NoError(t, curl.Wait())
	})

	if peak, _ := server.PeakResident(t); measurable {
		t.Logf("%d MiB sent with at most %.1f MB resident, %.1f MB at the start", size>>20, float64(peak)/1e6, float64(atStart)/1e6)
		// An instrumented build starts large, so only its growth tells anything.
		assert.Less(t, peak, max(50_000_000, atStart+25_000_000))
	}
}

func TestReportsAMissingDirectory(t *testing.T) {
	output, err := uvtest.Program(t, "-addr", "127.0.0.1:0", "-dir", filepath.Join(uvtest.TempDir(t), "absent")).CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), "absent")
}
