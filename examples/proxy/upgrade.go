package main

import (
	"fmt"
	"net/http"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/http1"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// upgrade asks a backend to change protocols, and leaves the socket alone until it has answered.
func (p *proxy) upgrade(req *nodehttp.Request, socket *nodenet.Socket) {
	socket.OnError(func(error) {}) // it only means that the client has left
	protocols := req.Header().Get("Upgrade")
	// HTTP/2 would carry further requests past the proxy, with any X-Forwarded-For.
	if req.ContentLength() != 0 || req.Proto != "HTTP/1.1" || http1.HasToken(protocols, "h2c") {
		_ = req.Decline(p.serve) // it fails only the second time
		return
	}
	f := p.newForward(req, nil)
	f.header.Add("Connection", "Upgrade")
	f.header.Add("Upgrade", protocols)
	f.open()
}

// decline goes back to HTTP, and calls respond once there is a response to write.
func (f *forward) decline(respond func()) {
	_ = f.req.Decline(func(_ *nodehttp.Request, res *nodehttp.Response) { // it fails only the second time
		f.res = res
		respond()
	})
}

func (f *forward) answeredUpgrade(answer *nodehttp.ClientResponse) {
	if answer.Status != http.StatusSwitchingProtocols {
		f.decline(func() { f.answered(answer, nil) })
		return
	}
	head := fmt.Appendf(nil, "HTTP/1.1 101 %s\r\nConnection: Upgrade\r\nUpgrade: %s\r\n", answer.Reason, answer.Header().Get("Upgrade"))
	for _, field := range answer.Header().EndToEnd() { // the parser lets no line break into one
		head = fmt.Appendf(head, "%s: %s\r\n", field.Name, field.Value)
	}
	client, backend := f.req.Socket(), answer.Socket()
	client.Write(append(head, "\r\n"...))
	// A break must not pass for a clean end, so these come ahead of the pipes' own listeners.
	client.OnError(func(error) { backend.Reset() })
	backend.OnError(func(error) { client.Reset() })
	carry(client, backend)
	carry(backend, client)
}

// carry is one direction of a tunnel, which ends apart from the other.
func carry(dst, src *nodenet.Socket) {
	// A tunnel may rest for hours, so only the system's probes can tell that a peer is gone.
	_ = src.SetKeepAlive(silenceTimeout) // it fails only if the pipe does
	stream.Pipe(dst, src).OnSettled(func(nodeish.Void, error) {})
}
