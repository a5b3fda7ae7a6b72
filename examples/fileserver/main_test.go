package main

import (
	"bufio"
	"hash/crc32"
	"html"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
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
		{"GET /index.html HTTP/1.0\r\n\r\n", 200, "<p>home"},
		{"HEAD / HTTP/1.0\r\n\r\n", 200, ""},
		{get("/missing"), 404, ""},
		{get("/index.html/below"), 404, ""},
		{get("/%zz"), 400, ""},
		{get("/../secret.txt"), 403, ""},
		{get("/docs/%2e%2e%2f%2e%2e%2fsecret.txt"), 403, ""},
		{get("/" + strings.ReplaceAll(secret, " ", "%20")), 403, ""},
		{get("/index.html%00"), 400, ""},
		{"nonsense\r\n\r\n", 400, ""},
		{"POST / HTTP/1.0\r\nContent-Length: 1\r\n\r\nx", 405, ""},
		{get("/" + strings.Repeat("a", nodehttp.DefaultMaxHeaderBytes)), 431, ""},
	} {
		status, body := ask(t, server, c.request)
		assert.Equal(t, c.status, status, "%.60q", c.request)
		assert.Equal(t, c.body, body, "%.60q", c.request)
	}
}

func fetch(server uvtest.Server, target string, fields ...string) (response *http.Response, body string) {
	request := uvtest.Must(http.NewRequest(http.MethodGet, "http://"+server.Addr.String()+target, nil))
	for i := 0; i < len(fields); i += 2 {
		request.Header.Add(fields[i], fields[i+1])
	}
	response = uvtest.Must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	return response, string(uvtest.Must(io.ReadAll(response.Body)))
}

func TestTypesRangesAndConditions(t *testing.T) {
	server, dir := site(t)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.css"), []byte("0123456789"), 0o644))
	require.NoError(t, os.Chtimes(filepath.Join(dir, "a.css"), time.Time{}, time.Now().Add(-time.Hour)))
	first, _ := fetch(server, "/a.css")
	assert.Equal(t, "text/css; charset=utf-8", first.Header.Get("Content-Type"))
	tag, modified := first.Header.Get("ETag"), first.Header.Get("Last-Modified")
	for _, c := range []struct {
		fields       []string
		status       int
		extent, body string
	}{
		{[]string{"Range", "bytes=2-4"}, 206, "bytes 2-4/10", "234"},
		{[]string{"Range", "bytes=-2"}, 206, "bytes 8-9/10", "89"},
		{[]string{"Range", "bytes=7-99", "If-Range", tag}, 206, "bytes 7-9/10", "789"},
		{[]string{"Range", "bytes=7-", "If-Range", `"old"`}, 200, "", "0123456789"},
		{[]string{"Range", "bytes=0-1,4-5"}, 200, "", "0123456789"},
		{[]string{"Range", "bytes=10-"}, 416, "bytes */10", "invalid range: failed to overlap\n"},
		{[]string{"Range", "bytes=-0"}, 416, "bytes */10", "invalid range: failed to overlap\n"},
		{[]string{"Range", "bytes=10-,-0,99999999999999999999-"}, 416, "bytes */10", "invalid range: failed to overlap\n"},
		{[]string{"Range", "BYTES=, 8-99999999999999999999 ,"}, 206, "bytes 8-9/10", "89"},
		{[]string{"Range", "bytes=-99999999999999999999"}, 206, "bytes 0-9/10", "0123456789"},
		{[]string{"Range", "bytes=20-,0-0,30-"}, 206, "bytes 0-0/10", "0"},
		{[]string{"Range", "items=0-3"}, 200, "", "0123456789"},
		{[]string{"Range", "bytes="}, 200, "", "0123456789"},
		{[]string{"Range", "bytes=4-2"}, 200, "", "0123456789"},
		{[]string{"Range", "bytes=+1-2"}, 200, "", "0123456789"},
		{[]string{"Range", "bytes=3"}, 200, "", "0123456789"},
		{[]string{"Range", "bytes=-"}, 200, "", "0123456789"},
		{[]string{"Range", "bytes=0-1", "Range", "bytes=2-3"}, 200, "", "0123456789"},
		{[]string{"Range", "bytes=7-", "If-Range", modified}, 206, "bytes 7-9/10", "789"},
		{[]string{"Range", "bytes=7-", "If-Range", time.Now().UTC().Format(http.TimeFormat)}, 200, "", "0123456789"},
		{[]string{"Range", "bytes=7-", "If-Range", "W/" + tag}, 200, "", "0123456789"},
		{[]string{"Range", "bytes=10-", "If-Range", `"old"`}, 200, "", "0123456789"},
		{[]string{"Range", "bytes=10-", "If-None-Match", `"old"`, "If-None-Match", tag}, 304, "", ""},
		{[]string{"If-None-Match", tag}, 304, "", ""},
		{[]string{"If-Modified-Since", modified}, 304, "", ""},
		{[]string{"If-Match", `"old"`}, 412, "", ""},
	} {
		response, body := fetch(server, "/a.css", c.fields...)
		assert.Equal(t, c.status, response.StatusCode, c.fields)
		assert.Equal(t, c.extent, response.Header.Get("Content-Range"), c.fields)
		assert.Equal(t, c.body, body, c.fields)
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.css"), []byte("changed"), 0o644))
	_, body := fetch(server, "/a.css", "If-None-Match", tag)
	assert.Equal(t, "changed", body)
}

func TestListingEscapesNamesAndItsLinksWork(t *testing.T) {
	server, dir := site(t)
	names := []string{"a&b #1 100%.txt", "it's"}
	if runtime.GOOS != "windows" { // which forbids these characters
		names = append(names, `<script>"?`, "javascript:alert(1)")
	}
	for _, name := range names {
		require.NoError(t, os.WriteFile(filepath.Join(dir, "docs", name), []byte(name), 0o644))
	}
	response, page := fetch(server, "/docs")
	assert.Equal(t, "/docs/", response.Request.URL.Path)
	assert.Equal(t, "text/html; charset=utf-8", response.Header.Get("Content-Type"))
	assert.NotContains(t, page, "<script")
	found := map[string]string{}
	for _, link := range regexp.MustCompile(`<a href="([^"]*)">([^<]*)</a>`).FindAllStringSubmatch(page, -1) {
		target := uvtest.Must(response.Request.URL.Parse(html.UnescapeString(link[1])))
		_, found[html.UnescapeString(link[2])] = fetch(server, target.RequestURI())
	}
	want := map[string]string{"你好 世界.txt": "hello"}
	for _, name := range names {
		want[name] = name
	}
	assert.Equal(t, want, found)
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

func TestADirectoryNamedLikeTheIndexIsListed(t *testing.T) {
	server, dir := site(t)
	require.NoError(t, os.Mkdir(filepath.Join(dir, "docs", "index.html"), 0o755))
	_, page := fetch(server, "/docs/")
	assert.Contains(t, page, `href="./index.html/"`)
}

func TestANameThatIsTooLongIsNotFound(t *testing.T) {
	uvtest.SkipOnWindows(t, "Windows calls such a name invalid, which gets 403")
	server, _ := site(t)
	status, _ := ask(t, server, get("/"+strings.Repeat("a", 300)))
	assert.Equal(t, http.StatusNotFound, status)
}

func TestAKeptFileIsNeverStale(t *testing.T) {
	server, dir := site(t)
	path := filepath.Join(dir, "page")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o644))
	first := uvtest.Must(os.Stat(path))
	for time.Since(first.ModTime()) < 2*settleTime { // until it is old enough to be kept
		_, body := fetch(server, "/page")
		require.Equal(t, "old", body)
	}
	for _, text := range []string{"new", "newer"} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
		_, body := fetch(server, "/page")
		assert.Equal(t, text, body)
	}
}

func TestRangesBeyondWhatIsKeptInMemory(t *testing.T) {
	server, dir := site(t)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "long"), []byte(strings.Repeat("a", headSize)+"bcd"), 0o644))
	for extent, want := range map[string]string{"bytes=-4": "abcd", "bytes=-1": "d", "bytes=0-1": "aa"} {
		_, body := fetch(server, "/long", "Range", extent)
		assert.Equal(t, want, body, extent)
	}
}

func TestRangesThatAreIgnored(t *testing.T) {
	server, dir := site(t)
	status, _ := ask(t, server, "HEAD / HTTP/1.0\r\nRange: bytes=0-1\r\n\r\n")
	assert.Equal(t, http.StatusOK, status, "only GET has ranges")
	for _, extent := range []string{"bytes=-5", "bytes=0-"} {
		response, _ := fetch(server, "/empty", "Range", extent)
		assert.Equal(t, http.StatusOK, response.StatusCode, extent)
	}

	require.NoError(t, os.Chtimes(filepath.Join(dir, "index.html"), time.Time{}, time.Now().Add(time.Hour)))
	response, _ := fetch(server, "/index.html")
	modified := response.Header.Get("Last-Modified")
	assert.False(t, uvtest.Must(http.ParseTime(modified)).After(time.Now()), "it is never in the future")
	_, body := fetch(server, "/index.html", "Range", "bytes=0-1", "If-Range", modified)
	assert.Equal(t, "<p>home", body, "the file's second is not over")
}
