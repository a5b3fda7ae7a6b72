package nodehttp_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

var upgrading = []string{"Connection: Upgrade", "Upgrade: other"}

func TestADeclinedUpgradeIsAnOrdinaryRequest(t *testing.T) {
	for name, decline := range map[string]func(*request, *nodenet.Socket){
		"at once": func(req *request, _ *nodenet.Socket) { must(req.Decline(nil)) },
		"later": func(req *request, socket *nodenet.Socket) {
			socket.Runtime().SetTimeout(time.Millisecond, func() { must(req.Decline(nil)) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, options{KeepAliveTimeout: 200 * time.Millisecond}, routes)
			s.do(func() {
				s.server.OnUpgrade(decline)
				s.server.OnUpgrade(decline)
				s.server.OnConnect(decline)
			})
			w := s.send(get("/first") + get("/a", upgrading...) +
				head("POST", "/collect", append(upgrading, "Content-Length: 4")...) + "body" +
				head("POST", "/collect", append(upgrading, chunked)...) + "2\r\nab\r\n0\r\nSum: 1\r\n\r\n" +
				get("/later", upgrading...) + get("/b", upgrading...))
			for _, want := range []string{"200 /first", "200 /a", "200 body|", "200 ab|1", "200 later", "200 /b"} {
				assert.Equal(t, want, w.next())
			}
			assert.Empty(t, w.rest(), "the keep-alive timeout still closes it")

			w = s.send(head("POST", "/collect", append(upgrading, "Content-Length: 2", "Expect: 100-continue")...))
			assert.Equal(t, "100 ", w.next())
			assert.Equal(t, "200 go|", w.send("go").next())
			assert.Contains(t, s.send("GET / HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: x\r\n\r\n").rest(), " 400 ", "there is no Host")
			assert.Contains(t, s.send(head("CONNECT", "h:1", closing)).rest(), " 200 ")
		})
	}
}

func TestEachListenerMayTakePassOrAnswerAnUpgrade(t *testing.T) {
	s := serve(t, options{}, func(req *request, res *response) {
		assert.Error(t, req.Decline(nil))
		routes(req, res)
	})
	s.do(func() {
		s.server.OnUpgrade(func(req *request, _ *nodenet.Socket) {
			if req.Target != "/forbidden" {
				must(req.Decline(nil))
				return
			}
			must(req.Decline(func(_ *request, res *response) {
				must(res.SetStatus(http.StatusForbidden))
				must(res.SendString("no"))
			}))
			assert.Error(t, req.Decline(nil))
		})
		s.server.OnUpgrade(func(req *request, socket *nodenet.Socket) {
			assert.NotEqual(t, "/forbidden", req.Target)
			if req.Target != "/taken" {
				must(req.Decline(nil))
				return
			}
			socket.WriteString("mine")
			socket.DestroySoon()
		})
	})
	w := s.send(get("/plain") + get("/forbidden", upgrading...) + get("/other", upgrading...) + get("/taken", upgrading...))
	assert.Equal(t, []string{"200 /plain", "403 no", "200 /other", "mine"}, []string{w.next(), w.next(), w.next(), w.rest()})
}
