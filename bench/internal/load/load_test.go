//go:build linux

package load

import (
	"crypto/tls"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestHTTPRepliesAreCheckedHoweverTheyAreSplit(t *testing.T) {
	const good = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi"
	for replies, right := range map[string]bool{
		good + good:       true,
		good + good + "x": false,
		good + strings.Replace(good, "200", "502", 1): false,
		good + strings.Replace(good, ": 2", ": 3", 1): false,
		good + strings.Replace(good, "hi", "ho", 1):   false,
	} {
		for split := range len(replies) {
			client := HTTP("/", 2, []byte("hi"))()
			client.Request()
			early, err := client.Receive([]byte(replies[:split]))
			whole := false
			if err == nil {
				whole, err = client.Receive([]byte(replies[split:]))
			}
			assert.Equal(t, right, !early && whole && err == nil, "%q split at %d", replies, split)
		}
	}
}

func TestAnEchoIsChecked(t *testing.T) {
	client := NewEcho()
	sent, _ := client.Request()
	_, err := client.Receive([]byte{sent[0] + 1})
	assert.Error(t, err)
}

func TestRedisGetExpectsWhatItSet(t *testing.T) {
	client := RedisGet(1)()
	set, _ := client.Request()
	whole, err := client.Receive([]byte("+OK\r\n"))
	require.NoError(t, err)
	require.True(t, whole)

	get, _ := client.Request()
	key, value, _ := strings.Cut(strings.TrimPrefix(string(set), "*3\r\n$3\r\nSET\r\n"), "$64")
	assert.Equal(t, "*2\r\n$3\r\nGET\r\n"+key, string(get))
	_, err = client.Receive([]byte("$-1\r\n"))
	require.Error(t, err)
	whole, err = client.Receive([]byte("$64" + value))
	require.NoError(t, err)
	assert.True(t, whole)
}

func TestRunCountsWhatTheServerAnswered(t *testing.T) {
	var served atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		served.Add(1)
		_, _ = io.WriteString(w, "hi")
	}))
	defer server.Close()
	clients, err := Dial(netip.MustParseAddrPort(server.Listener.Addr().String()), 3, HTTP("/", 4, []byte("hi")))
	require.NoError(t, err)
	defer clients.Close()
	result, err := clients.Run(0)
	require.NoError(t, err)
	assert.Equal(t, 12, result.Requests)
	assert.EqualValues(t, 12, served.Load())
}

func TestWebSocketMessagesAreMaskedAndBroadcastsAreChecked(t *testing.T) {
	newProtocol := WebSocketBroadcast()
	sender, listener := newProtocol(), newProtocol()
	frame, _ := sender.Request()
	silence, _ := listener.Request()
	require.Len(t, frame, 2+4+64)
	assert.Empty(t, silence)

	reply := []byte{0x82, 64}
	for i, b := range frame[6:] {
		reply = append(reply, b^frame[2+i%4])
	}
	whole, err := listener.Receive(append([]byte{0x89, 0}, reply...)) // after a ping
	require.NoError(t, err)
	assert.True(t, whole)

	sender.Request()
	listener.Request()
	_, err = listener.Receive(reply)
	assert.Error(t, err, "the message before this one")
}

func TestAFixedRateGoesOnThroughABurstOfHandshakes(t *testing.T) {
	var served, greeted atomic.Int64
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		served.Add(1)
		_, _ = io.WriteString(w, "hi")
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // a burst leaves its handshakes unfinished
	server.TLS = &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
		greeted.Add(1)
		return nil, nil
	}}
	server.StartTLS()
	defer server.Close()
	addr, config := netip.MustParseAddrPort(server.Listener.Addr().String()), &tls.Config{InsecureSkipVerify: true}

	clients, err := Dial(addr, 2, TLS(config, HTTP("/", 1, []byte("hi"))))
	require.NoError(t, err)
	defer clients.Close()
	require.NoError(t, clients.Redial())
	// All are due within 0.1 ms, so they wait for the two connections, and that must count.
	result, err := clients.RunAtRate(1e6, 99*time.Microsecond, nil)
	require.NoError(t, err)
	assert.Equal(t, 100, result.Requests)
	assert.EqualValues(t, 100, served.Load())
	assert.Greater(t, result.latencies[99], result.latencies[0])

	burst := NewBurst(addr, config, 5)
	defer burst.Close()
	_, err = clients.RunAtRate(1000, 0, burst)
	require.NoError(t, err)
	assert.EqualValues(t, 2+2+5, greeted.Load())
}
