package gojaloop_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

func listenForSockets(t *testing.T) (listener net.Listener, port int) {
	listener = uvtest.Must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	t.Cleanup(func() { assert.NoError(t, listener.Close()) })
	return listener, listener.Addr().(*net.TCPAddr).Port
}

func TestSocketsAreCheckedOnTheAddressThatIsUsed(t *testing.T) {
	granted, grantedPort := listenForSockets(t)
	_, otherPort := listenForSockets(t)
	config := gojaloop.Config{Dir: uvtest.TempDir(t), Permissions: &gojaloop.Permissions{Network: []string{granted.Addr().String()}}}
	printed := printedBy(t, config, fmt.Sprintf(`
		const net = require('net'), host = '127.0.0.1', granted = %d, other = %d;
		const lookup = (name, options, done) => done(null, [{ address: host, family: 4 }]);
		const outcome = (it) => new Promise((resolve) => {
			it.on('error', (e) => resolve(e.code));
			it.on('connect', () => { it.destroy(); resolve('connected') });
			it.on('listening', () => { it.close(); resolve('listening') });
		});
		Promise.all([
			net.connect(granted, host),
			net.connect({ port: granted, host: 'a.test', lookup }),
			net.connect(other, host),
			net.connect({ port: other, host: 'a.test', lookup }),
			net.connect('socket'),
			net.createServer().listen(0, host),
			net.createServer().listen('socket'),
			net.createServer().listen(net.connect(other, host).on('error', () => {})._handle),
		].map(outcome)).then((all) => console.log(all.join(' ').replaceAll('ERR_ACCESS_DENIED', 'denied')))`, grantedPort, otherPort))
	assert.Equal(t, "connected connected denied denied denied denied denied denied\n", printed)
}

func TestSocketsWithQueuedWritesEndWithTheRuntime(t *testing.T) {
	listener, port := listenForSockets(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := runWithHook(ctx, gojaloop.Config{Permissions: gojaloop.AllPermissions()}, fmt.Sprintf(`
		const socket = require('net').connect(%d, '127.0.0.1', () => { socket.end(Buffer.alloc(1 << 25)); hook() })`, port), cancel)
	require.ErrorIs(t, err, context.Canceled)
	conn := uvtest.Must(listener.Accept())
	require.NoError(t, conn.SetReadDeadline(time.Now().Add(time.Minute)))
	_, err = io.Copy(io.Discard, conn) // an end or a reset
	assert.NotErrorIs(t, err, os.ErrDeadlineExceeded)
	assert.NoError(t, conn.Close())
}
