//go:build linux

package load

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
)

// The key and its answer are the example of RFC 6455, section 1.3.
const (
	upgradeRequest = "GET / HTTP/1.1\r\n" + commonFields +
		"Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n"
	upgradeAnswer = "s3pPLMBiTxaQ9kYGzzhZRbK+xOo="

	wholeBinaryFrame, masked = 0x82, 0x80
)

var (
	mask      = [4]byte{0x1b, 0x52, 0xc7, 0xe9}
	emptyPing = []byte{0x89, 0}
)

type webSocket struct {
	// reply is the frame that the server is to send. Those who hear a broadcast share it.
	reply       []byte
	listensOnly bool
	request     []byte
	awaited
}

func newReply() []byte {
	return append([]byte{wholeBinaryFrame, messageSize}, make([]byte, messageSize)...)
}

// NewWebSocketEcho returns a protocol that sends a binary message of 64 bytes,
// different each time, and expects it back.
func NewWebSocketEcho() Protocol { return &webSocket{reply: newReply()} }

// WebSocketBroadcast returns the maker of a protocol in which the first connection
// sends such a message and every one expects it. Run them with a duration of zero,
// which makes one broadcast.
func WebSocketBroadcast() func() Protocol {
	reply, made := newReply(), 0
	return func() Protocol {
		made++
		return &webSocket{reply: reply, listensOnly: made > 1}
	}
}

func (w *webSocket) greet(conn io.ReadWriter) error {
	if _, err := io.WriteString(conn, upgradeRequest); err != nil {
		return err
	}
	response, err := http.ReadResponse(bufio.NewReaderSize(conn, 512), nil)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusSwitchingProtocols || response.Header.Get("Sec-WebSocket-Accept") != upgradeAnswer {
		return fmt.Errorf("the server answered an upgrade with %s, %v", response.Status, response.Header)
	}
	return nil
}

func (w *webSocket) Request() ([]byte, int) {
	if w.awaited = w.reply; w.listensOnly {
		return nil, 1
	}
	message := w.reply[2:]
	vary(message)
	w.request = append(append(w.request[:0], wholeBinaryFrame, masked|messageSize), mask[:]...)
	for i, b := range message {
		w.request = append(w.request, b^mask[i%len(mask)])
	}
	return w.request, 1
}

// Receive passes over a ping that came while the connection was idle. The message that
// has just been sent tells the server as much as a pong would.
func (w *webSocket) Receive(p []byte) (whole bool, err error) {
	if len(w.awaited) == len(w.reply) {
		p = bytes.TrimPrefix(p, emptyPing)
	}
	return w.awaited.Receive(p)
}
