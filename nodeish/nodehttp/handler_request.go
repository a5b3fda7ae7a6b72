package nodehttp

import (
	"crypto/tls"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/uvgo-dev/uvgo/nodeish/http1"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/uv"
)

// A peer is what an http.Request says about its connection.
type peer struct {
	local  net.Addr
	remote string
	tls    *tls.ConnectionState
}

// mostKnownPeers bounds Server.peers.
const mostKnownPeers = 4096

// peerOf returns the addresses and TLS state of c. It caches them, which saves a busy
// connection two system calls for each request. The server clears the cache every second,
// together with its cached Date field, so an idle connection takes no memory there.
func (s *Server) peerOf(c *serverConn) *peer {
	p := s.peers[c.socket]
	if p != nil {
		return p
	}
	p = newPeer(c.socket)
	if c.served > 1 && len(s.peers) < mostKnownPeers {
		if s.peers == nil {
			s.peers = map[*nodenet.Socket]*peer{}
			s.currentLines() // starts the timer
		}
		s.peers[c.socket] = p
	}
	return p
}

func newPeer(socket *nodenet.Socket) *peer {
	tcp, ok := socket.Handle().(*uv.TCP)
	if !ok {
		return &peer{local: &net.UnixAddr{Net: "unix"}, remote: "@", tls: socket.TLS()}
	}
	remote, _ := tcp.RemoteAddr() // it is zero if the client has left
	return &peer{local: net.TCPAddrFromAddrPort(socket.LocalAddr()), remote: net.TCPAddrFromAddrPort(remote).String(), tls: socket.TLS()}
}

// fillRequest gives c.request what net/http's server would. It fails if the target is no URL.
func (c *call) fillRequest() (err error) {
	from, r := &c.arrived, &c.request
	*r = *new(http.Request).WithContext(c.ctx)
	r.Method, r.RequestURI, r.Proto, r.ProtoMajor = from.Method, from.Target, from.Proto, 1
	r.RemoteAddr, r.TLS = c.values.peer.remote, c.values.peer.tls
	if r.URL, err = parseTarget(from.Method, from.Target); err != nil {
		return err
	}
	h := toHTTPHeader(from.fields)
	r.Header, r.ContentLength, r.Body = h, from.length, http.NoBody
	if r.Host = r.URL.Host; r.Host == "" && h["Host"] != nil {
		r.Host = h["Host"][0]
	}
	delete(h, "Host")
	if r.Close = hasToken(h["Connection"], "close"); from.Proto == "HTTP/1.1" {
		r.ProtoMinor = 1
	} else if !hasToken(h["Connection"], "keep-alive") {
		r.Close = true
	}
	if pragma := h["Pragma"]; pragma != nil && pragma[0] == "no-cache" && h["Cache-Control"] == nil {
		h["Cache-Control"] = []string{"no-cache"}
	}
	if c.hasBody {
		r.Body = c.body
	}
	if from.length == http1.UnknownLength {
		r.TransferEncoding = []string{"chunked"}
		for _, name := range trailerNames(h) {
			if r.Trailer == nil {
				r.Trailer = http.Header{}
			}
			r.Trailer[name] = nil
		}
		delete(h, "Transfer-Encoding")
		delete(h, "Trailer")
	}
	return nil
}

func parseTarget(method, target string) (*url.URL, error) {
	if method != http.MethodConnect || strings.HasPrefix(target, "/") {
		return url.ParseRequestURI(target)
	}
	u, err := url.ParseRequestURI("http://" + target)
	if err == nil {
		u.Scheme = ""
	}
	return u, err
}

func toHTTPHeader(fields http1.Fields) http.Header {
	count := fields.Len()
	h, values := make(http.Header, count), make([]string, count) // one allocation for all the values
	for name, value := range fields.All() {
		name = http.CanonicalHeaderKey(name)
		if earlier := h[name]; earlier != nil {
			h[name] = append(earlier, value)
		} else {
			values[0] = value
			h[name], values = values[:1:1], values[1:]
		}
	}
	return h
}

func hasToken(values []string, token string) bool {
	for _, value := range values {
		if http1.HasToken(value, token) {
			return true
		}
	}
	return false
}

// trailerNames returns the names that h declares in its Trailer fields.
func trailerNames(h http.Header) (names []string) {
	for _, list := range h["Trailer"] {
		for name := range strings.SplitSeq(list, ",") {
			if name = strings.Trim(name, " \t"); name != "" {
				names = append(names, http.CanonicalHeaderKey(name))
			}
		}
	}
	return names
}
