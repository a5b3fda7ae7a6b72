package nodehttp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

// reading is what a request takes from a URL, or "" if that is refused. Nothing is dialled.
func reading(rawURL string) string {
	to, err := urlCache{}.parse(rawURL)
	if err != nil {
		return ""
	}
	return strings.TrimSpace(fmt.Sprint(to.address, " ", to.host.Value(), " ", to.target, " ", to.authorization.Value()))
}

var readings = map[string]string{
	"http://h/o/a%2Fb c":             "h:80 h /o/a%2Fb%20c",
	"http://h/100%?%zz#f":            "h:80 h /100%?%zz",
	"http://h/a/./b/../%2E%2e/c/..":  "h:80 h /",
	"http://h//a\\b/[|]{`}\"<>?'\"`": "h:80 h //a/b/[|]%7B%60%7D%22%3C%3E?%27%22`",
	" \tHTTP:/\\H:080/a\r\nb? ":      "h:80 h /ab",
	"https:h:443?é":                  "h:443 h /?%C3%A9",
	"https://BÜCHER.test:80":         "xn--bcher-kva.test:80 xn--bcher-kva.test:80 /",
	"http://0x7f.1:":                 "127.0.0.1:80 127.0.0.1 /",
	"http://[0:0::1]:81":             "[::1]:81 [::1]:81 /",
	"http://%68_x./":                 "h_x.:80 h_x. /",
	"http://us er:p^s@s:%40@h":       "h:80 h / Basic dXMgZXI6cF5zQHM6QA==",
	"http://u@h":                     "h:80 h / Basic dTo=",
	"http://:@h":                     "h:80 h /",

	"": "", "/a": "", "h:80": "", "ftp://h": "", "ht tp://h": "", "http://": "", "http://u@": "", "http://a b": "",
	"http://h:65536": "", "http://h:x": "", "http://[::1": "", "http://1.2.3.256": "", "http://a%2Fb": "",
}

func TestHowURLsAreRead(t *testing.T) {
	for rawURL, want := range readings {
		assert.Equal(t, want, reading(rawURL), "%q", rawURL)
	}
	assert.Equal(t, "h:80 h /%5E%FF%C3%A9 Basic MTAwJTol", reading("http://100%:%@h/^\xffé"))
	for _, long := range []string{strings.Repeat("@", 1<<20), strings.Repeat("é", 1<<20)} {
		_, err := parseURL("http://" + long + "/")
		assert.ErrorContains(t, err, "16384 bytes")
	}
	assert.NotEmpty(t, reading("http://h/"+strings.Repeat("a", 2*longestAuthority)))
}

func TestTheCacheChangesNoReading(t *testing.T) {
	parts := strings.Split(plainInURL[59:]+"///...??aeE2 #\\'^", "")
	random, cache := rand.New(rand.NewPCG(1, 2)), urlCache{}
	for i := range 20_000 {
		rawURL := []string{"http://", "https://h", "http://h/", "http://h/%2"}[i%4]
		for range random.IntN(7) {
			rawURL += parts[random.IntN(len(parts))]
		}
		want, wantErr := parseURL(rawURL)
		if got, err := cache.parse(rawURL); (err == nil) != (wantErr == nil) || err == nil && got != want {
			t.Fatalf("%q gives %v and %v, not %v and %v", rawURL, got, err, want, wantErr)
		}
	}
	assert.LessOrEqual(t, len(cache), mostCachedURLs)
}

const readInNode = `console.log(JSON.stringify(JSON.parse(require('fs').readFileSync(0)).map((text) => {
  let url;
  try { url = new URL(text); } catch { return ''; }
  if (!/^https?:$/.test(url.protocol)) return '';
  const { port = url.protocol === 'http:' ? 80 : 443, path, auth } = require('url').urlToHttpOptions(url);
  return [url.hostname + ':' + port, url.host, path, auth ? 'Basic ' + Buffer.from(auth).toString('base64') : ''].join(' ').trim();
})))`

func TestNodeReadsURLsAlike(t *testing.T) {
	var urls []string
	for rawURL := range readings {
		urls = append(urls, rawURL)
	}
	// Node 20 does not escape ^, and no Node takes a bare % in credentials.
	anywhere := strings.Split(`/ / / \ . .. %2e %2F %41 ? # @ : 8 a B é 你`+" \t", " ")
	afterHost := append(strings.Split(`' " [ ] { | ~ & = + ; % %z`, " "), anywhere...)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 3000 {
		rawURL, parts := []string{"http://", "https://h", "http://h/"}[i%3], [][]string{anywhere, anywhere, afterHost}[i%3]
		for range random.IntN(8) {
			rawURL += parts[random.IntN(len(parts))]
		}
		urls = append(urls, rawURL)
	}
	cmd := nodetrace.Tool(t, "node", "-e", readInNode)
	cmd.Stdin = bytes.NewReader(uvtest.Must(json.Marshal(urls)))
	var theirs []string
	require.NoError(t, json.Unmarshal(uvtest.Must(cmd.Output()), &theirs))
	for i, rawURL := range urls {
		assert.Equal(t, theirs[i], reading(rawURL), "%q", rawURL)
	}
}
