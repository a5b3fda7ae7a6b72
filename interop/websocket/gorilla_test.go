package websocket_test

import (
	"net/http"
	"testing"
	"time"

	gorilla "github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
)

// echoWithGorilla sends a long message in fragments, as gorilla does whenever its buffer fills.
func echoWithGorilla(t *testing.T, conn *gorilla.Conn) {
	defer conn.Close()
	conn.SetPongHandler(func(string) error {
		return conn.WriteControl(gorilla.CloseMessage, gorilla.FormatCloseMessage(askedCode, askedReason), time.Time{})
	})
	for {
		switch kind, data, err := conn.ReadMessage(); {
		case err != nil:
			assert.True(t, gorilla.IsCloseError(err, askedCode, ourCode), err)
			return
		case string(data) == pleaseClose:
			assert.NoError(t, conn.WriteControl(gorilla.PingMessage, []byte("?"), time.Time{}))
		default:
			assert.NoError(t, conn.WriteMessage(kind, data))
		}
	}
}

func TestGorillaAsClient(t *testing.T) {
	testOurServer(t, func(t *testing.T, url string) {
		dialer := gorilla.Dialer{TLSClientConfig: trustingIdentity(), Subprotocols: []string{subprotocol}, EnableCompression: true}
		if conn, _, err := dialer.Dial(url, nil); assert.NoError(t, err) {
			echoWithGorilla(t, conn)
		}
	})
}

func TestGorillaAsServer(t *testing.T) {
	testOurClient(t, serving(func(t *testing.T, w http.ResponseWriter, r *http.Request) {
		upgrader := gorilla.Upgrader{Subprotocols: []string{subprotocol}, EnableCompression: true}
		if conn, err := upgrader.Upgrade(w, r, nil); assert.NoError(t, err) {
			echoWithGorilla(t, conn)
		}
	}))
}
