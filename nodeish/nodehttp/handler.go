package nodehttp

import (
	"errors"
	"net/http"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// FromHTTP makes a handler of one that was written for net/http. Give it to [NewServer], or
// call it from a handler of your own for the requests that you do not answer on the loop.
// The response then belongs to h, which sees the fields that have been set so far. The
// current context is the parent of the context of h's request.
//
// h runs on a goroutine, so it may block, and must use the runtime only as any goroutine
// may. It keeps the loop alive until it returns, or until [Server.CloseAllConnections]. Its
// ResponseWriter is an [http.Flusher], an [http.Hijacker] and an [io.ReaderFrom], and works
// with an [http.ResponseController]. As in net/http a panic closes the connection. Unless it
// is [http.ErrAbortHandler], it also goes to [Server.OnHandlerError].
//
// FromHTTP panics if h is nil.
func FromHTTP(h http.Handler) Handler {
	if h == nil {
		panic(errors.New("nodehttp: the http.Handler is nil"))
	}
	// Handlers look for a server in their context. ReverseProxy aborts a broken
	// response only if there is one.
	standIn := &http.Server{Handler: h}
	return func(req *Request, res *Response) { startCall(standIn, req, res) }
}

// NewHTTPServer makes a server that gives h every request, as an [http.Server] does. It is
// [NewServer] with [FromHTTP], except that h also gets CONNECT requests if
// [Server.OnConnect] has no listener, and is the default for [ServerOptions.HTTP2].
func NewHTTPServer(rt *nodeish.Runtime, options ServerOptions, h http.Handler) *Server {
	if options.HTTP2 == nil {
		options.HTTP2 = h
	}
	s := NewServer(rt, options, FromHTTP(h))
	s.handlesConnect = true
	return s
}
