package websocket_test

import (
	"context"
	"net/http"
	"sync"
	"testing"

	coder "github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
)

func echoWithCoder(t *testing.T, conn *coder.Conn) {
	ctx := context.Background()
	var closing sync.WaitGroup
	defer closing.Wait()
	conn.SetReadLimit(-1)
	for {
		switch kind, data, err := conn.Read(ctx); {
		case err != nil:
			assert.Contains(t, []coder.StatusCode{askedCode, ourCode}, coder.CloseStatus(err), err)
			return
		case string(data) == pleaseClose:
			closing.Go(func() { // Ping needs Read to go on
				assert.NoError(t, conn.Ping(ctx))
				assert.NoError(t, conn.Close(askedCode, askedReason))
			})
		default:
			assert.NoError(t, conn.Write(ctx, kind, data))
		}
	}
}

func TestCoderAsClient(t *testing.T) {
	testOurServer(t, func(t *testing.T, url string) {
		conn, _, err := coder.Dial(t.Context(), url, &coder.DialOptions{
			HTTPClient:   &http.Client{Transport: &http.Transport{TLSClientConfig: trustingIdentity()}},
			Subprotocols: []string{subprotocol}, CompressionMode: coder.CompressionContextTakeover,
		})
		if assert.NoError(t, err) {
			echoWithCoder(t, conn)
		}
	})
}

func TestCoderAsServer(t *testing.T) {
	testOurClient(t, serving(func(t *testing.T, w http.ResponseWriter, r *http.Request) {
		conn, err := coder.Accept(w, r, &coder.AcceptOptions{Subprotocols: []string{subprotocol}, CompressionMode: coder.CompressionContextTakeover})
		if assert.NoError(t, err) {
			echoWithCoder(t, conn)
		}
	}))
}
