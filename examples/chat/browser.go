package main

import (
	_ "embed"
	"net/http"
	"strings"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/websocket"
)

var (
	//go:embed page/index.html
	markup string
	//go:embed page/chat.js
	script string
	//go:embed page/chat.css
	style string

	files = map[string]struct{ contentType, content string }{
		"/":         {"text/html", markup},
		"/chat.js":  {"text/javascript", script},
		"/chat.css": {"text/css", style},
	}
)

func newWebServer(rt *nodeish.Runtime, visitors room) *nodehttp.Server {
	web := nodehttp.NewServer(rt, nodehttp.ServerOptions{}, serveFile)
	options := websocket.Options{MaxMessageSize: longestLine - 1, MaxUnsent: mostUnsent}
	sockets := websocket.NewServer(rt, websocket.ServerOptions{Options: options})
	sockets.Mount(web, "/room", websocket.Async(func(conn *websocket.Conn, _ *nodehttp.Request) error {
		visitors.host(browser{conn})
		return nil
	}))
	return web
}

// serveFile ignores the response's errors, which come only for a client that has gone.
func serveFile(req *nodehttp.Request, res *nodehttp.Response) {
	path, _, _ := strings.Cut(req.Target, "?")
	switch file, found := files[path]; {
	case !found:
		_ = res.SetStatus(http.StatusNotFound)
		_ = res.Send(nil)
	case req.Method != http.MethodGet && req.Method != http.MethodHead:
		_ = res.WriteHead(http.StatusMethodNotAllowed, nodehttp.Header{{Name: "Allow", Value: "GET, HEAD"}})
		_ = res.Send(nil)
	default:
		_ = res.SetHeader("Content-Type", file.contentType+"; charset=utf-8")
		_ = res.SetHeader("Content-Security-Policy", "default-src 'self'")
		_ = res.SendString(file.content)
	}
}

// A browser sends and gets each line as one WebSocket message.
type browser struct{ conn *websocket.Conn }

func (b browser) next() (string, bool) {
	m, err := b.conn.Receive().Await()
	return string(m.Data), err == nil
}

func (b browser) send(line string) {
	_ = b.conn.Send(websocket.Text(line)) // if the visitor has gone, next says so
}
