package gojaloop_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

func TestFetchChecksThePermissionOnEachRedirect(t *testing.T) {
	var connections atomic.Int32
	target := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "arrived") }))
	target.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	target.Start()
	defer target.Close()
	first := httptest.NewServer(http.RedirectHandler(target.URL, http.StatusFound))
	defer first.Close()

	fetchWith := func(grants ...string) string {
		return printedBy(t, gojaloop.Config{Permissions: &gojaloop.Permissions{Network: grants}}, fmt.Sprintf(`
			fetch(%q).then((response) => response.text()).then(console.log, ({ message, cause }) => console.log(message, cause.code, cause.resource))`, first.URL))
	}
	firstAddress, targetAddress := first.Listener.Addr().String(), target.Listener.Addr().String()
	assert.Equal(t, "fetch failed ERR_ACCESS_DENIED "+firstAddress+"\n", fetchWith())
	assert.Equal(t, "fetch failed ERR_ACCESS_DENIED "+targetAddress+"\n", fetchWith(firstAddress))
	assert.Equal(t, "arrived\n", fetchWith(firstAddress, targetAddress))
	assert.EqualValues(t, 1, connections.Load())
}
