package http1_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/nodeish/http1"
)

const (
	chunked  = "Transfer-Encoding: chunked"
	ok       = "HTTP/1.1 200 OK\r\n"
	uploaded = "POST / HTTP/1.1 [Transfer-Encoding=chunked]"
)

func line(text string) string       { return text + "\r\n\r\n" }
func with(fields ...string) string  { return line("POST / HTTP/1.1\r\n" + strings.Join(fields, "\r\n")) }
func upload(body string) string     { return with(chunked) + body }
func extended(suffix string) string { return upload("2" + suffix + "\r\nhi\r\n0\r\n\r\n") }

// A sample is an input and its transcript, which is Node's too unless node says how
// that differs.
type sample struct{ input, want, node string }

var samples = func() []sample {
	all := []sample{
		{"\r\n\nGET /a?b HTTP/1.1\r\nhOST:h\r\nX: \t1 2\t \r\nx:\r\nY: é\r\n\r\n\r\nHEAD / HTTP/1.0\r\n\r\n",
			"GET /a?b HTTP/1.1 [hOST=h][X=1 2][x=][Y=é]<>\nHEAD / HTTP/1.0 <>\n", ""},
		{with("content-LENGTH: 005") + "hello" + line("OPTIONS * HTTP/1.1"), "POST / HTTP/1.1 [content-LENGTH=005]<hello>\nOPTIONS * HTTP/1.1 <>\n", ""},
		{upload("1\r\nx\r\n0B\r\n0\r\n\r\nGET / \r\n0\r\nT: v\r\nHost: a b\r\n\r\n") + line("GET / HTTP/1.0"), uploaded + "<x0\r\n\r\nGET / >[T=v][Host=a b]\nGET / HTTP/1.0 <>\n", ""},
		{upload("00000000000000000001\r\na\r\n00\r\n\r\n"), uploaded + "<a>\n", ""},
		{with("Transfer-Encoding: gzip , Chunked") + "0\r\n\r\n", "POST / HTTP/1.1 [Transfer-Encoding=gzip , Chunked]<>\n", ""},
		{ok + "Content-Length: 2\r\n\r\nokHTTP/1.0 404\r\n\r\nto the end", "200 OK HTTP/1.1 [Content-Length=2]<ok>\n404  HTTP/1.0 <to the end>\n", ""},
		{"HTTP/1.1 304 \r\nContent-Length: 2\r\n\r\n" + line(ok+chunked) + "2\r\nok\r\n0\r\n\r\n", "304  HTTP/1.1 [Content-Length=2]<>\n200 OK HTTP/1.1 [Transfer-Encoding=chunked]<ok>\n", ""},
		{line("HTTP/1.1 100 Go on") + line(ok+"Host: a b\r\nHost: c\r\nTrailer: Content-Type"), "100 Go on HTTP/1.1 <>\n200 OK HTTP/1.1 [Host=a b][Host=c][Trailer=Content-Type]<>\n", ""},
		{line(ok+"Transfer-Encoding: chunked, gzip") + "ab", "200 OK HTTP/1.1 [Transfer-Encoding=chunked, gzip]<ab>\n", ""},

		{line("FOO /é HTTP/1.1"), "FOO /é HTTP/1.1 <>\n", "knows a list of methods, and wants ASCII"},
		{line("GET  / HTTP/1.1"), "HPE_INVALID_URL", "accepts it"},
		{line("GET / HTTP/2.0"), "HPE_INVALID_VERSION", "accepts it"},
		{line("GET /"), "HPE_INVALID_URL", "takes it for HTTP/0.9"},
		{line("HTTP/1.1 099 Low"), "HPE_INVALID_STATUS", "accepts it"},
		{line("HTTP/1.1 200 a\x01"), "HPE_INVALID_STATUS", "accepts it"},
		{line("POST / HTTP/1.0\r\n" + chunked), "HPE_INVALID_TRANSFER_ENCODING", "accepts it"},
		{with("Transfer-Encoding: gzip", chunked), "HPE_INVALID_TRANSFER_ENCODING", "accepts it"},
		{with("Transfer-Encoding: chun\u212aed"), "HPE_INVALID_TRANSFER_ENCODING", "says so after the head"},
		{with("Transfer-Encoding: identity"), "HPE_INVALID_TRANSFER_ENCODING", "says so after the head"},
		{with("Content-Length: 9223372036854775808"), "HPE_INVALID_CONTENT_LENGTH", "has one more bit"},
		{upload("8000000000000000\r\n"), "HPE_INVALID_CHUNK_SIZE", "has one more bit"},
	}
	for _, target := range []string{"*", "//a", "/a#b", "/%zz", "/\"<>{}|\\^`", "http://a", "http://a?b", "HTTP://u:p@[::1]:1/b"} {
		all = append(all, sample{line("M-SEARCH " + target + " HTTP/1.1"), "M-SEARCH " + target + " HTTP/1.1 <>\n", ""})
	}
	for _, extension := range []string{";a", ";a=b", ";a=b;c;d=e", `;a="b c;\"\\é"`, `;a="";b`, ";a=", ";=b", ";;a", `;a=b"c"`} {
		all = append(all, sample{extended(extension), uploaded + "<hi>\n", ""})
	}
	for code, inputs := range map[string][]string{
		"HPE_INVALID_METHOD":            {"\x16\x03", line("get / HTTP/1.1"), line("GeT / HTTP/1.1"), line(" GET / HTTP/1.1")},
		"HPE_INVALID_URL":               {line("GET a HTTP/1.1"), line("GET ?a HTTP/1.1"), line("GET a:1 HTTP/1.1"), line("GET ://a HTTP/1.1"), line("GET http://a#b HTTP/1.1"), line("GET /\x7f HTTP/1.1"), line("GET /\t HTTP/1.1")},
		"HPE_INVALID_CONSTANT":          {line("GET / http/1.1"), line("GET /a b HTTP/1.1")},
		"HPE_INVALID_VERSION":           {line("GET / HTTP/1.2"), line("GET / HTTP/1.10"), line("GET / HTTP/1.1 "), "GET / HTTP/1.1\n\n", line("HTTP/2 200 OK")},
		"HPE_INVALID_STATUS":            {line("HTTP/1.1  200 OK"), line("HTTP/1.1 20 OK"), line("HTTP/1.1 2000 OK"), line("HTTP/1.1 200OK"), line("HTTP/1.1 +20 OK")},
		"HPE_INVALID_HEADER_TOKEN":      {with("X: a\x01"), with("X: 0123456789\x7fabcdefgh"), with("X: a", " b"), with(": a"), with("X : a"), with("X"), upload("0\r\nX\r\n\r\n"), upload("0\r\n\n")},
		"HPE_LF_EXPECTED":               {with("X: a\rb")},
		"HPE_CR_EXPECTED":               {with("X: a\nY: b"), "HTTP/1.1 200 OK\n\n", upload("1\na"), extended(";a\nb"), upload("1\r\na\n"), upload("0\r\nX: a\n\r\n")},
		"HPE_INVALID_CONTENT_LENGTH":    {with("Content-Length: "), with("Content-Length: +1"), with("Content-Length: 1,1"), with(chunked, "Content-Length: 0"), upload("0\r\nContent-Length: 1\r\n\r\n")},
		"HPE_UNEXPECTED_CONTENT_LENGTH": {with("Content-Length: 0", "Content-Length: 0")},
		"HPE_INVALID_TRANSFER_ENCODING": {with("Content-Length: 0", chunked), with(chunked, chunked), with(chunked + ", chunked")},
		"HPE_INVALID_CHUNK_SIZE":        {upload("z"), upload("\r\n"), upload("0x1"), upload("10000000000000001\r\n"), extended(" "), extended(" ;a")},
		"HPE_INVALID_EOF_STATE":         {"GET /", with("Content-Length: 2") + "a", upload("1\r\na\r\n"), upload("0\r\n"), ok},
		"HPE_STRICT": {upload("1\r\nab"), upload("1\r\na\rx"), upload("1\rx"), with("\rx"), extended(";"), extended(";a;"), extended(";a b"), extended("; a"), extended(";a=b "),
			extended(`;a="b`), extended(`;a="b"c`), extended(`;"a"`), extended(";a=b=c"), extended(";a=\"\\\x01\""), extended(";é")},
	} {
		for _, input := range inputs {
			all = append(all, sample{input, code, ""})
		}
	}
	return all
}()

func TestSamplesInPiecesOfEverySize(t *testing.T) {
	for _, s := range samples {
		for size := 1; size <= len(s.input); size++ {
			require.Equal(t, s.want, transcript(decode(s.input, func() int { return size })), "%q in pieces of %d", s.input, size)
		}
	}
}

func TestWhatAHeadMeans(t *testing.T) {
	for _, c := range []struct {
		answers, input string
		want           http1.Head
	}{
		{"", line("GET / HTTP/1.0\r\nExpect: x"), http1.Head{}},
		{"", line("GET / HTTP/1.0\r\nConnection: x, Keep-Alive\r\nHost:"), http1.Head{KeepAlive: true, Host: http1.HostValid}},
		{"", with("Host: [v1.x]:", "Expect: x", "Connection: CLOSE", "Content-Length: 7"), http1.Head{Host: http1.HostValid, Expects: true, Framing: http1.ByLength, Length: 7}},
		{"", with("Host: a", "host: a", "Upgrade: x"), http1.Head{Host: http1.HostInvalid, KeepAlive: true}},
		{"", with("Host: a/b", "Upgrade: x", "Connection: a,upgrade"), http1.Head{Host: http1.HostInvalid, KeepAlive: true, Upgrade: true}},
		{"", line("CONNECT a:1 HTTP/1.1"), http1.Head{KeepAlive: true, Upgrade: true}},
		{"", with("Transfer-Encoding: gzip, chunked"), http1.Head{KeepAlive: true, OtherCoding: true, Framing: http1.ByChunks, Length: -1}},
		{"GET", line(ok + "Host: a b"), http1.Head{Framing: http1.ByClosing, Length: -1}},
		{"GET", line("HTTP/1.1 101 "), http1.Head{KeepAlive: true, Upgrade: true}},
		{"GET", line("HTTP/1.1 204 \r\n" + chunked), http1.Head{KeepAlive: true}},
		{"HEAD", line(ok + "Content-Length: 7"), http1.Head{KeepAlive: true}},
		{"CONNECT", line(ok + "Content-Length: 7"), http1.Head{KeepAlive: true, Upgrade: true}},
		{"CONNECT", line("HTTP/1.1 403 \r\nContent-Length: 7"), http1.Head{KeepAlive: true, Framing: http1.ByLength, Length: 7}},
	} {
		var d http1.Decoder
		if c.answers != "" {
			d.ExpectResponse(c.answers)
		}
		var e http1.Event
		rest, err := d.Next([]byte(c.input+"\x00left"), &e)
		require.NoError(t, err, c.input)
		assert.Equal(t, "\x00left", string(rest))
		assert.Equal(t, c.want.Length == 0, e.Last, c.input)
		assert.Equal(t, e.Last, d.Idle())
		h := e.Head
		h.Method, h.Target, h.Status, h.Reason, h.Proto, h.Fields = "", "", 0, "", "", http1.Fields{}
		assert.Equal(t, c.want, h, c.input)
	}
}

func TestFields(t *testing.T) {
	messages, err := decode(with("A: 1:2", "a: 3", "K: 4"), whole)
	require.NoError(t, err)
	fields := messages[0].Fields
	assert.Equal(t, 3, fields.Len())
	assert.Equal(t, "1:2", fields.Get("a"))
	assert.Empty(t, fields.Get("\u212a"))
	assert.Zero(t, http1.Fields{}.Len())
}

func TestLimitsAreExact(t *testing.T) {
	const limit, lineLimit = 100, 16 << 10
	x := func(n int) string { return strings.Repeat("x", n) }
	for status, inputs := range map[int][]func(extra int) string{
		431: {
			func(extra int) string { return with("X: " + x(limit-len(with("X: "))+extra)) },
			func(extra int) string { return upload("0\r\n" + line("X: "+x(limit-len(line("X: "))+extra))) },
		},
		413: {func(extra int) string { return extended(";" + x(lineLimit+extra)) }},
		400: {func(extra int) string { return upload(line(strings.Repeat("0", lineLimit+extra))) }},
	} {
		for _, input := range inputs {
			for _, size := range []int{1, 7, whole()} {
				var d http1.Decoder
				d.SetMaxHeaderBytes(limit)
				messages, err := decodeWith(&d, input(0)+input(0)+input(1), func() int { return size })
				assert.Len(t, messages, 2)
				var parse *http1.ParseError
				require.ErrorAs(t, err, &parse)
				assert.Equal(t, status, parse.Status())
				_, again := d.Next([]byte(with("X: 1")), new(http1.Event))
				assert.Same(t, err, again)
				assert.Same(t, err, d.Finish())
			}
		}
	}
}

func TestEveryByteIsJudgedAlikeAtEveryPlaceInAValue(t *testing.T) {
	for _, filler := range []string{"a", "~", "\xff", " "} {
		for c := range 256 {
			for place := range 19 {
				value := strings.Repeat(filler, place) + string([]byte{byte(c)}) + strings.Repeat(filler, 18-place)
				if want := c >= ' ' && c != 0x7f || c == '\t'; http1.ValidValue(value) != want {
					t.Fatalf("ValidValue(%q) is not %v", value, want)
				}
			}
		}
	}
}

func TestErrorsQuoteNothing(t *testing.T) {
	for _, input := range []string{
		with("Cookie: hush", "X: hush\x01"), with("hush hush"), with("Content-Length: hush"), with("Transfer-Encoding: hush"),
		line("GET hush HTTP/1.1"), line("GET / HTTP/hush"), line("HTTP/1.1 hush"), extended(";hush hush"), upload("0\r\nX: hush\x01\r\n"),
	} {
		_, err := decode(input, whole)
		require.Error(t, err)
		assert.NotContains(t, err.Error(), "hush")
	}
}

// The time for each byte should be the same at both sizes.
func BenchmarkDrippingHead(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			input := []byte(with(strings.Repeat("A: b\r\n", n/12) + "X: " + strings.Repeat("x", n/2)))
			var d http1.Decoder
			var e http1.Event
			d.SetMaxHeaderBytes(len(input))
			b.SetBytes(int64(len(input)))
			for b.Loop() {
				for i := range input {
					if _, err := d.Next(input[i:i+1], &e); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
