package http1_test

import (
	"cmp"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/nodeish/http1"
)

// A draft is a message to encode. Without a status it is a request.
type draft struct {
	method, target, proto string // of the request, also for a response
	status                int
	reason                string
	length                int64
	fields, trailer       []string // names and values by turns
	pieces                []string
}

func (d draft) encode(e *http1.Encoder) (string, error) {
	var b []byte
	if d.status == 0 {
		b = e.Request(b, d.method, d.target, d.length)
	} else {
		e.ReplyTo(d.method, d.proto)
		b = e.Response(b, d.status, d.reason, d.length)
	}
	for i := 0; i < len(d.fields); i += 2 {
		f, err := http1.NewField(d.fields[i], d.fields[i+1])
		if err != nil {
			return string(b), err
		}
		b = e.Field(e.Field(b, f), http1.Field{})
	}
	b, err := e.EndHead(b)
	for _, piece := range d.pieces {
		var after string
		if b, after, err = e.Frame(b, int64(len(piece))); err == nil {
			b = append(append(b, piece...), after...)
		}
	}
	for i := 0; i < len(d.trailer); i += 2 {
		f, err := http1.NewField(d.trailer[i], d.trailer[i+1])
		if err != nil {
			return string(b), err
		}
		b = e.Trailer(b, f)
	}
	b, last := e.End(b)
	return string(b), cmp.Or(err, last)
}

func list(items ...string) []string { return items }

func TestWhatIsEncoded(t *testing.T) {
	const bare = "HTTP/1.1 200 \r\n"
	var e http1.Encoder // each message leaves it ready for the next
	for _, c := range []struct {
		draft draft
		want  string
	}{
		{draft{method: "GET", target: "/", fields: list("hOST", "h")}, line("GET / HTTP/1.1\r\nhOST: h")},
		{draft{method: "POST", target: "/"}, with("Content-Length: 0")},
		{draft{method: "POST", target: "/", length: -1, pieces: list("0123456789", "", "a"), trailer: list("A", "1", "B", "2")}, upload("a\r\n0123456789\r\n1\r\na\r\n0\r\nA: 1\r\nB: 2\r\n\r\n")},
		{draft{method: "POST", target: "/", length: -1, fields: list("content-length", "2"), pieces: list("a", "b"), trailer: list("A", "1")}, with("content-length: 2") + "ab"},
		{draft{method: "POST", target: "/", fields: list("Transfer-Encoding", "gzip, chunked")}, with("Transfer-Encoding: gzip, chunked") + "0\r\n\r\n"},
		{draft{status: 200, reason: "OK", length: 2, pieces: list("ab")}, line(ok+"Content-Length: 2") + "ab"},
		{draft{status: 200, proto: "HTTP/1.0", fields: list("Transfer-Encoding", "chunked"), pieces: list("ab")}, bare + "\r\nab"},
		{draft{status: 200, method: "HEAD", length: 2}, line(bare + "Content-Length: 2")},
		{draft{status: 200, method: "HEAD", length: -1}, bare + "\r\n"},
		{draft{status: 200, method: "CONNECT", length: 2}, bare + "\r\n"},
		{draft{status: 204, length: 2}, line("HTTP/1.1 204 ")},
		{draft{status: 304, fields: list("Content-Length", "2")}, line("HTTP/1.1 304 \r\nContent-Length: 2")},
		{draft{status: 101, length: -1}, line("HTTP/1.1 101 ")},
	} {
		got, err := c.draft.encode(&e)
		require.NoError(t, err)
		assert.Equal(t, c.want, got)
	}
}

func TestWhatIsNotEncoded(t *testing.T) {
	const bad = "hush\r\nX: y"
	for want, drafts := range map[error][]draft{
		http1.ErrInvalid: {
			{target: "/"}, {method: "GET"}, {method: bad, target: "/"}, {method: "GET", target: "/ hush"},
			{status: 99}, {status: 1000}, {status: 200, reason: bad},
			{status: 200, fields: list("", "hush")}, {status: 200, fields: list(bad, "a")}, {status: 200, fields: list("A", bad, "B", "hush")},
			{status: 200, fields: list("Content-Length", "hush")}, {status: 200, fields: list("Transfer-Encoding", "hush")},
			{status: 200, fields: list("Content-Length", "0", "Transfer-Encoding", "chunked")},
			{status: 200, length: -1, trailer: list("A", bad)}, {status: 200, length: -1, trailer: list("Content-Length", "1")},
		},
		http1.ErrLength: {
			{status: 200, length: 3, pieces: list("hush")}, {status: 200, length: 3, pieces: list("a")}, {status: 204, pieces: list("hush")},
		},
	} {
		for _, d := range drafts {
			got, err := d.encode(new(http1.Encoder))
			require.ErrorIs(t, err, want, "%+v", d)
			assert.NotContains(t, got+err.Error(), "hush")
			messages, _ := decode(got, whole)
			assert.True(t, len(messages) == 0 || d.status == 204, "%q passes for a whole message", got)
		}
	}
}

func TestCallsOutOfOrder(t *testing.T) {
	for i, misuse := range []func(e *http1.Encoder){
		func(e *http1.Encoder) { e.Field(nil, http1.Field{}) },
		func(e *http1.Encoder) { e.Trailer(nil, http1.Field{}) },
		func(e *http1.Encoder) { e.Request(nil, "GET", "/", 0) },
		func(e *http1.Encoder) { _, _ = e.EndHead(nil) },
		func(e *http1.Encoder) { _, _, _ = e.Frame(nil, 0) },
		func(e *http1.Encoder) { _, _ = e.End(nil) },
	} {
		var e http1.Encoder
		misuse(&e)
		got, err := draft{status: 200}.encode(&e)
		assert.ErrorIs(t, err, http1.ErrInvalid, i)
		assert.Empty(t, got)
	}
}

// FuzzRoundTrip checks that no text can add a field or a message, or lose one.
func FuzzRoundTrip(f *testing.F) {
	f.Add("/a", "Name", "a value", "the body", uint64(0))
	f.Add("é", "x", "", "0\r\n\r\nHTTP/1.1 200 OK\r\n\r\n", uint64(1))
	f.Add("/", "X", "a\r\nb: c", "", uint64(2))
	f.Add("", "Transfer-Encoding", "gzip, chunked", "ab", uint64(3))
	f.Fuzz(func(t *testing.T, start, name, value, body string, seed uint64) {
		if len(start+name+value) > http1.DefaultMaxHeaderBytes/2 {
			return
		}
		d := draft{method: "PUT", target: "/" + start, length: int64(len(body)), fields: list(name, value)}
		if seed&1 != 0 {
			d.status, d.reason = 200, start
		}
		if seed&2 != 0 {
			d.length, d.trailer = http1.UnknownLength, list(name, value)
		}
		sizes := randomSizes(rand.New(rand.NewPCG(seed, 0)))
		for rest := body; rest != ""; {
			n := min(sizes(), len(rest))
			d.pieces, rest = append(d.pieces, rest[:n]), rest[n:]
		}
		text, err := d.encode(new(http1.Encoder))
		if err != nil {
			return
		}
		messages, err := decode(text+text, sizes)
		require.NoError(t, err)
		require.Len(t, messages, 2)
		m, field := messages[1], "["+name+"="+strings.Trim(value, " \t")+"]"
		assert.Equal(t, start, strings.TrimPrefix(m.Target, "/")+m.Reason)
		assert.Equal(t, body, m.body)
		assert.True(t, strings.HasPrefix(show(m.Fields), field) && m.Fields.Len() <= 2, show(m.Fields))
		if d.trailer != nil {
			assert.Equal(t, field, show(m.trailer))
		}
	})
}
