package gojaloop_test

import (
	"context"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime/pprof"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

func TestHTTPSReachesGosServer(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.URL.Path) }))
	defer server.Close()
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	var output strings.Builder
	require.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		granted := &gojaloop.Permissions{Network: []string{server.Listener.Addr().String()}}
		gojaloop.New(rt, gojaloop.Config{Stdout: &output, Permissions: granted}).RunScript("get.js", fmt.Sprintf(
			`process.getBuiltinModule('https').get(%q, { ca: %q }, (response) => response.pipe(process.stdout))`, server.URL+"/path", ca))
	}))
	assert.Equal(t, "/path", output.String())
}

func TestUnfinishedTLSHandshakesEndWithRun(t *testing.T) {
	const label = "unfinished handshakes" // which a goroutine inherits, unlike those of other tests
	shaking := func() bool {
		var profile strings.Builder
		_ = pprof.Lookup("goroutine").WriteTo(&profile, 1)
		for stack := range strings.SplitSeq(profile.String(), "\n\n") {
			if strings.Contains(stack, label) && strings.Contains(stack, "crypto/tls.(*Conn).Handshake") {
				return true
			}
		}
		return false
	}
	var wasShaking bool
	pprof.Do(t.Context(), pprof.Labels("test", label), func(ctx context.Context) {
		_, err := run(ctx, func(_ *nodeish.Runtime, js *gojaloop.Loop) {
			require.NoError(t, js.VM().Set("reached", func() { wasShaking = shaking() }))
			js.RunFile(writeScript(t, `
				const tls = require('tls'), [near, far] = require('stream').duplexPair();
				new tls.TLSSocket(far, { isServer: true, SNICallback: () => reached() });
				tls.connect({ socket: near, servername: 'never.test' });`))
		})
		require.NoError(t, err)
	})
	assert.True(t, wasShaking)
	assert.False(t, shaking())
}
