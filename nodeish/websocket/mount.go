package websocket

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

// A Handler gets each new connection, and the request that opened it. A listener that
// refers to req keeps its head in memory, so copy out what is needed.
type Handler func(conn *Conn, req *nodehttp.Request)

var errNilHandler = errors.New("websocket: the handler is nil")

// Async makes a handler that runs f as an async function, and closes the connection when
// f returns. An error that matches [ErrClosed] is the ordinary end. Any other, or a
// panic, closes with [CloseInternalError] and is an uncaught error.
func Async(f func(conn *Conn, req *nodehttp.Request) error) Handler {
	if f == nil {
		panic(errNilHandler)
	}
	return func(conn *Conn, req *nodehttp.Request) {
		nodeish.Spawn(conn.group.rt, func() error { return f(conn, req) }).OnSettled(func(_ nodeish.Void, err error) {
			if err == nil || errors.Is(err, ErrClosed) {
				_ = conn.Close(CloseNormal, "") // the code is valid
			} else {
				conn.failInternally(err)
			}
		})
	}
}

// Mount upgrades web's WebSocket requests for path, and gives them to handler. A path
// that ends in a slash covers all below it too, and the longest match wins. Several
// servers may be mounted on one web. Closing web closes s.
//
// Other upgrades are declined, and so go to web's other listeners or to its handler.
// Mount panics if handler is nil, or if path is taken or does not begin with a slash.
func (s *Server) Mount(web *nodehttp.Server, path string, handler Handler) {
	switch {
	case handler == nil:
		panic(errNilHandler)
	case !strings.HasPrefix(path, "/"):
		panic(fmt.Errorf("websocket: Mount: the path %q does not begin with a slash", path))
	}
	mounts := mountsOn(s.group.rt, web)
	if _, taken := mounts[path]; taken {
		panic(fmt.Errorf("websocket: Mount: the path %q is taken", path))
	}
	mounts[path] = mount{s, handler}
	web.OnClosing(s.Close)
}

type mount struct {
	server  *Server
	handler Handler
}

// A mountTable holds the mounts of one HTTP server by path. They share one listener, so
// that only one of them takes a request that several match.
type mountTable map[string]mount

var mountTables nodeish.Local[map[*nodehttp.Server]mountTable]

func mountsOn(rt *nodeish.Runtime, web *nodehttp.Server) mountTable {
	tables := mountTables.Get(rt)
	if *tables == nil {
		*tables = map[*nodehttp.Server]mountTable{}
	}
	table := (*tables)[web]
	if table == nil {
		table = mountTable{}
		(*tables)[web] = table
		web.OnUpgrade(table.upgrade)
		web.OnClose(func() { delete(*tables, web) })
	}
	return table
}

func (t mountTable) upgrade(req *nodehttp.Request, socket *nodenet.Socket) {
	m, found := t.find(req.Target)
	if !found || !namesWebSocket(req.Header()) {
		_ = req.Decline(nil) // it fails only outside a listener for upgrades
		return
	}
	if conn, err := m.server.Upgrade(req, socket, nil); err == nil { // or else the client has been told
		conn.tell(func() { m.handler(conn, req) })
	}
}

func (t mountTable) find(target string) (best mount, found bool) {
	asked := "/" // for a target that cannot be decoded
	if u, err := url.ParseRequestURI(target); err == nil && u.Path != "" {
		asked = u.Path
	}
	longest := 0
	for path, m := range t {
		if len(path) > longest && (path == asked || strings.HasSuffix(path, "/") && strings.HasPrefix(asked, path)) {
			best, longest = m, len(path)
		}
	}
	return best, longest > 0
}
