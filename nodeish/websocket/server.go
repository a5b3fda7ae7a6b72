package websocket

import (
	"encoding/base64"
	"errors"
	"iter"
	"net/http"
	"slices"
	"strings"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/http1"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

// ServerOptions say whom a server accepts, and how its connections behave.
type ServerOptions struct {
	Options
	// Origins lists the other sites whose pages may connect, each as a browser names it:
	// "https://example.com". "*" allows all. A page from the request's own Host is always
	// allowed, and so is a client that sends no Origin, which is no browser. Others get 403.
	Origins []string
}

// A Server turns HTTP requests into WebSocket connections. It does not listen by
// itself: give it requests with Mount or Upgrade.
type Server struct {
	group   group
	origins []string
	closed  bool
}

// NewServer makes a server.
func NewServer(rt *nodeish.Runtime, options ServerOptions) *Server {
	return &Server{group: group{rt: rt, options: options.withDefaults()}, origins: slices.Clone(options.Origins)}
}

// Upgrade answers a request from [nodehttp.Server.OnUpgrade], and takes its socket over.
// It may be called later than that event, such as after looking up a user. The fields of
// header, which may be nil, are added to a response that accepts.
//
// If it refuses, it has responded and is closing the socket, and the error is a
// [*HandshakeError]. If the client has left, the error is [ErrClosed].
func (s *Server) Upgrade(req *nodehttp.Request, socket *nodenet.Socket, header nodehttp.Header) (*Conn, error) {
	if req == nil || socket == nil {
		return nil, errors.New("websocket: Upgrade: the request or the socket is nil")
	}
	if s.group.rt.Closed() || socket.Destroyed() || socket.WritableEnded() {
		return nil, ErrClosed
	}
	if refusal := s.check(req); refusal != nil {
		return nil, refuse(socket, refusal)
	}
	agreed, fields := s.negotiate(req.Header())
	head, err := responseHead(http.StatusSwitchingProtocols, append(fields, header...), http1.UnknownLength)
	if err != nil {
		return nil, refuse(socket, &HandshakeError{Status: http.StatusInternalServerError, Reason: err.Error()})
	}
	socket.Write(head)
	return s.group.adopt(socket, agreed), nil
}

// Conns yields the connections that are open, in no order. The loop may close them, or await.
func (s *Server) Conns() iter.Seq[*Conn] { return s.group.open }

// Close closes every connection with [CloseGoingAway], and refuses further requests
// with 503. The HTTP server's Close tells when the last connection has gone.
func (s *Server) Close() {
	for c := range s.Conns() {
		_ = c.Close(CloseGoingAway, "") // the code is valid
	}
	s.closed = true
}

// CloseAllConnections destroys every connection, also those that are closing. Call it
// when Close has taken too long.
func (s *Server) CloseAllConnections() {
	if !s.group.rt.Closed() {
		for _, c := range slices.Clone(s.group.conns) {
			c.Destroy(nil)
		}
	}
}

// check returns why a request is refused, or nil (RFC 6455, section 4.2.1).
func (s *Server) check(req *nodehttp.Request) *HandshakeError {
	refusal := func(status int, reason string, fields ...nodehttp.Field) *HandshakeError {
		return &HandshakeError{status, fields, reason}
	}
	h := req.Header()
	key, keyErr := base64.StdEncoding.DecodeString(joined(h, keyField))
	switch length := joined(h, "Content-Length"); {
	case req.Method != http.MethodGet:
		return refusal(http.StatusMethodNotAllowed, "the method is not GET", nodehttp.Field{Name: "Allow", Value: http.MethodGet})
	case req.Proto == "HTTP/1.0" || !h.Has("Host"):
		return refusal(http.StatusBadRequest, "the request is not HTTP/1.1 with a Host")
	case !namesWebSocket(h):
		return refusal(http.StatusBadRequest, "Upgrade does not name websocket")
	case strings.Trim(length, "0") != "" || h.Has("Transfer-Encoding"):
		return refusal(http.StatusBadRequest, "the request has a body")
	case joined(h, versionField) != version:
		return refusal(http.StatusUpgradeRequired, versionField+" is not "+version,
			nodehttp.Field{Name: "Upgrade", Value: "websocket"}, nodehttp.Field{Name: versionField, Value: version})
	case keyErr != nil || len(key) != keySize:
		return refusal(http.StatusBadRequest, keyField+" is not 16 bytes in base64")
	case h.Has("Origin") && !s.allows(joined(h, "Origin"), h.Get("Host")):
		return refusal(http.StatusForbidden, "the Origin is not allowed")
	case s.closed:
		return refusal(http.StatusServiceUnavailable, "the server is closing")
	}
	return nil
}

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

// allows does not compare the scheme of a page from the same host, as a proxy may have ended the TLS.
func (s *Server) allows(origin, host string) bool {
	scheme, site, found := strings.Cut(strings.ToLower(origin), "://")
	port := defaultPorts[scheme]
	same := func(a, b string) bool {
		return strings.TrimSuffix(a, port) == strings.TrimSuffix(strings.ToLower(b), port)
	}
	return found && same(site, host) || slices.ContainsFunc(s.origins, func(allowed string) bool {
		return allowed == "*" || same(strings.ToLower(origin), strings.TrimSuffix(allowed, "/"))
	})
}

// negotiate returns what the server agrees to, and the fields that tell the client.
func (s *Server) negotiate(request nodehttp.Header) (agreed agreement, fields nodehttp.Header) {
	options := &s.group.options
	fields = upgradeFields()
	fields.Add(acceptField, acceptValue(request.Get(keyField)))
	offered := split(joined(request, protocolField), ',')
	agreed.subprotocol = int16(slices.IndexFunc(options.Subprotocols, func(name string) bool { return slices.Contains(offered, name) }))
	if agreed.subprotocol >= 0 {
		fields.Add(protocolField, options.Subprotocols[agreed.subprotocol])
	}
	if options.Compress {
		if answer := answerOffers(joined(request, extensionsField)); answer != "" {
			fields.Add(extensionsField, answer)
			agreed.compress = true
		}
	}
	return agreed, fields
}

// refuse responds with the reason, closes the socket, and returns refusal.
func refuse(socket *nodenet.Socket, refusal *HandshakeError) error {
	body := refusal.Reason + "\n"
	refusal.Header.Add("Connection", "close")
	refusal.Header.Add("Content-Type", "text/plain; charset=utf-8")
	head, _ := responseHead(refusal.Status, refusal.Header, int64(len(body))) // the fields are our own
	socket.OnError(func(error) {})
	socket.Write(append(head, body...))
	socket.DestroySoon()
	return refusal
}

func responseHead(status int, header nodehttp.Header, length int64) ([]byte, error) {
	var encoder http1.Encoder
	encoder.ReplyTo(http.MethodGet, "HTTP/1.1")
	b := encoder.Response(make([]byte, 0, 256), status, http.StatusText(status), length)
	for _, f := range header {
		field, err := http1.NewField(f.Name, f.Value)
		if err != nil {
			return nil, err
		}
		b = encoder.Field(b, field)
	}
	return encoder.EndHead(b)
}
