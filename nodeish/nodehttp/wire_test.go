package nodehttp_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func refusal(status string) string { return "HTTP/1.1 " + status + "\r\nConnection: close\r\n\r\n" }

func answer(status, fields, body string) string {
	return "HTTP/1.1 " + status + "\r\nDate: *\r\n" + fields + "\r\n\r\n" + body
}

const kept = "Connection: keep-alive\r\nKeep-Alive: timeout=5"

var (
	bad      = refusal("400 Bad Request")
	tooLarge = refusal("431 Request Header Fields Too Large")
	last     = get("/z", closing)
	lastOK   = answer("200 OK", closing+"\r\nContent-Length: 2", "/z")
)

func keptOK(length, body string) string {
	return answer("200 OK", kept+"\r\nContent-Length: "+length, body)
}

func upload(body string) string { return head("POST", "/collect", chunked) + body }

// conversations holds every byte that a server sends before it closes. Node sends
// the same, except where the last column says how it differs.
var conversations = []struct{ name, sent, want, node string }{
	{"keep-alive", get("/a") + last, keptOK("2", "/a") + lastOK, ""},
	{"pipelined behind a slow one", get("/later") + get("/a") + last, keptOK("5", "later") + keptOK("2", "/a") + lastOK, ""},
	{"blank lines first", "\r\n\r\n" + get("/a") + "\r\n" + last, keptOK("2", "/a") + lastOK, ""},
	{"any case", "POST /collect HTTP/1.1\r\nhOST:h\r\nCONTENT-length:  2 \r\n\r\nab" + last, keptOK("3", "ab|") + lastOK, ""},
	{"any case beside a type", "GET /a HTTP/1.1\r\nhost: h\r\ncontent-type: a/b\r\n\r\n" + last, keptOK("2", "/a") + lastOK, ""},
	{"two types", get("/a", "Content-Type: a/b", "content-type: c/d") + last, keptOK("2", "/a") + lastOK, ""},
	{"odd trailer announced", get("/a", "Trailer: Content-Type") + last, keptOK("2", "/a") + lastOK, ""},
	{"chunked response", get("/chunks") + last, answer("200 OK", kept+"\r\n"+chunked, "3\r\none\r\n3\r\ntwo\r\n0\r\nSum: 2\r\n\r\n") + lastOK, ""},
	{"chunked request", upload("1;x=y\r\na\r\n00A\r\n0123456789\r\n0\r\nSum: 9\r\n\r\n") + last, keptOK("13", "a0123456789|9") + lastOK, ""},
	{"unread body", head("POST", "/a", "Content-Length: 200000") + strings.Repeat("x", 200000) + last, keptOK("2", "/a") + lastOK, ""},
	{"empty stream", get("/empty") + last, keptOK("0", "") + lastOK, ""},
	{"204", get("/204") + last, answer("204 No Content", kept, "") + lastOK, ""},
	{"HEAD of a stream", head("HEAD", "/chunks") + last, answer("200 OK", kept, "") + lastOK, ""},
	{"HEAD", head("HEAD", "/a") + last, keptOK("2", "") + lastOK, "leaves the length out"},
	{"handler closes", get("/close") + get("/a"), "HTTP/1.1 200 OK\r\n" + closing + "\r\nDate: *\r\nContent-Length: 3\r\n\r\nbye", ""},
	{"early hints", get("/hints") + last, "HTTP/1.1 103 Early Hints\r\nLink: </a>; rel=preload\r\n\r\n" + keptOK("6", "hinted") + lastOK, ""},
	{"1.0 stream", "GET /chunks HTTP/1.0\r\nConnection: keep-alive\r\n\r\n", answer("200 OK", closing, "onetwo"), ""},
	{"1.0", "GET /z HTTP/1.0\r\n\r\n", lastOK, "leaves the length out"},
	{"1.0 keep-alive", "GET /a HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n" + last, keptOK("2", "/a") + lastOK, "closes"},
	{"continue", head("PUT", "/collect", "Expect: 100-Continue", "Content-Length: 1") + "a" + last, "HTTP/1.1 100 Continue\r\n\r\n" + keptOK("2", "a|") + lastOK, ""},
	{"other expectation", get("/a", "Expect: x", closing), answer("417 Expectation Failed", closing+"\r\nContent-Length: 0", ""), "chunks the empty body"},
	{"upgrade without a listener", get("/z", "Connection: upgrade, close", "Upgrade: x"), lastOK, ""},
	{"CONNECT without a listener", head("CONNECT", "localhost:1"), "", ""},
	{"asterisk", head("M-SEARCH", "*") + last, keptOK("1", "*") + lastOK, ""},
	{"URL as the target", get("http://[::1]:1?a") + last, keptOK("16", "http://[::1]:1?a") + lastOK, ""},
	{"empty Host", "GET /a HTTP/1.1\r\nHost:\r\n\r\n" + last, keptOK("2", "/a") + lastOK, ""},
	{"odd Host", "GET /a HTTP/1.1\r\nHost: a%41!$&'()*+;=:\r\n\r\n" + last, keptOK("2", "/a") + lastOK, ""},
	{"quoted extension", upload("1;a=\"b c\"\r\na\r\n0\r\n\r\n") + last, keptOK("2", "a|") + lastOK, ""},
	{"large head", get("/z", "X: "+strings.Repeat("x", 16000), closing), lastOK, ""},

	{"long field", get("/a", "X: "+strings.Repeat("x", 16<<10)), tooLarge, ""},
	{"endless target", "GET /" + strings.Repeat("x", 20<<10), tooLarge, ""},
	{"long trailer", upload("0\r\nX: " + strings.Repeat("x", 20<<10)), tooLarge, ""},
	{"long extension", upload("1;" + strings.Repeat("x", 20<<10)), refusal("413 Request Entity Too Large"), "says Payload Too Large"},
	{"nonsense", "nonsense\r\n", bad, ""},
	{"TLS", "\x16\x03\x01", bad, ""},
	{"HTTP/2", "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", bad, ""},
	{"bare LF", "GET /a HTTP/1.1\nHost: h\n\n", bad, ""},
	{"bare LF in a field", get("/a", "X: a\nY: b"), bad, ""},
	{"no colon", get("/a", "X"), bad, ""},
	{"bare CR", get("/a", "X: a\rb"), bad, ""},
	{"NUL", get("/a", "X: a\x00b"), bad, ""},
	{"folded field", get("/a", "X: a", " b: c"), bad, ""},
	{"space before colon", get("/a", "Content-Length : 0"), bad, ""},
	{"space in name", get("/a", "X Y: 0"), bad, ""},
	{"space in target", get("/a b"), bad, ""},
	{"relative target", get("a"), bad, ""},
	{"method in lower case", head("get", "/a"), bad, ""},
	{"invalid Host", "GET /a HTTP/1.1\r\nHost: a/b\r\n\r\n", bad, "accepts it"},
	{"open quote in extension", upload("1;a=\"b\r\na\r\n0\r\n\r\n"), bad, ""},
	{"no Host", "GET /a HTTP/1.1\r\n\r\n", bad, "adds a date and an empty body"},
	{"two Hosts", get("/a", "Host: other"), bad, "takes the first"},
	{"length and chunks", head("POST", "/collect", "Content-Length: 5", chunked) + "0\r\n\r\n" + last, bad, ""},
	{"chunks and length", head("POST", "/collect", chunked, "Content-Length: 5") + "0\r\n\r\n" + last, bad, ""},
	{"two lengths", head("POST", "/collect", "Content-Length: 1", "Content-Length: 1") + "a", bad, ""},
	{"signed length", head("POST", "/collect", "Content-Length: +1") + "a", bad, ""},
	{"huge length", head("POST", "/collect", "Content-Length: 99999999999999999999"), bad, ""},
	{"unknown coding", head("POST", "/collect", "Transfer-Encoding: gzip"), bad, ""},
	{"two codings", head("POST", "/collect", "Transfer-Encoding: gzip, chunked"), bad, "accepts it"},
	{"chunks in 1.0", "POST /collect HTTP/1.0\r\n" + chunked + "\r\n\r\n0\r\n\r\n", bad, "accepts it"},
	{"size not hex", upload("0x1\r\na\r\n0\r\n\r\n"), bad, ""},
	{"size missing", upload("\r\n"), bad, ""},
	{"size overflows", upload("10000000000000001\r\na\r\n0\r\n\r\n"), bad, ""},
	{"LF after size", upload("1\na\r\n0\r\n\r\n"), bad, ""},
	{"LF in extension", upload("1;a\nb\r\na\r\n0\r\n\r\n"), bad, ""},
	{"chunk too long", upload("1\r\nab\r\n0\r\n\r\n"), bad, ""},
	{"bad trailer", upload("0\r\nGET / HTTP/1.1\r\n\r\n"), bad, ""},
	{"bad after good", get("/a") + "\x00", keptOK("2", "/a") + bad, "may drop the refusal"},
}

func TestConversations(t *testing.T) {
	s := serve(t, options{}, routes)
	for _, c := range conversations {
		assert.Equal(t, c.want, s.send(c.sent).rest(), c.name)
	}
}

func TestNodeHasTheSameConversations(t *testing.T) {
	addr := startNode(t)
	for _, c := range conversations {
		if c.node == "" {
			assert.Equal(t, c.want, dial(t, addr).send(c.sent).rest(), c.name)
		}
	}
}

func TestRequestCutShort(t *testing.T) {
	s := serve(t, options{}, routes)
	for sent, want := range map[string]string{"": "", "GET /a": bad, upload("5\r\nab"): bad, get("/a"): keptOK("2", "/a")} {
		w := s.send(sent)
		must(w.CloseWrite())
		assert.Equal(t, want, w.rest(), "%q", sent)
	}
}
