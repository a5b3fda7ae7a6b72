package gojaloop_test

import (
	"context"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

func listenForDatagrams(t *testing.T) (conn *net.UDPConn, port int) {
	if uvtest.OnWine() {
		t.Skip("Go's own UDP sockets need an ioctl that Wine lacks")
	}
	conn = uvtest.Must(net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	t.Cleanup(func() { _ = conn.Close() })
	return conn, conn.LocalAddr().(*net.UDPAddr).Port
}

// checkDatagrams runs the body of an async function, with the given grants of the network.
func checkDatagrams(t *testing.T, grants []string, body string) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var output strings.Builder
	require.NoError(t, nodeish.Run(ctx, func(rt *nodeish.Runtime) {
		gojaloop.New(rt, gojaloop.Config{Stdout: &output, Permissions: &gojaloop.Permissions{Network: grants}}).RunScript("main.js", `
			const assert = require('assert'), dgram = require('dgram'), dns = require('dns/promises'), { once } = require('events');
			const here = '127.0.0.1', denied = { code: 'ERR_ACCESS_DENIED' }, socket = dgram.createSocket('udp4');
			const refused = () => assert.rejects(once(socket, 'message'), denied);
			const resolve = (port) => {
				const resolver = new dns.Resolver();
				resolver.setServers([here + ':' + port]);
				return resolver.resolve4('a.test');
			};
			(async () => {`+body+`})().then(() => socket.close(() => console.log('done')))`)
	}))
	assert.Equal(t, "done\n", output.String())
}

func TestDatagramsAndLookupsNeedAGrant(t *testing.T) {
	_, port := listenForDatagrams(t)
	checkDatagrams(t, nil, fmt.Sprintf(`
		socket.bind(0, here);
		await refused();
		socket.send('a', %[1]d, here);
		await refused();
		socket.connect(%[1]d, here);
		await refused();
		assert.throws(() => socket.address(), { code: 'EBADF' }); // none of them has given it a port on which to receive
		await assert.rejects(dns.lookup('localhost'), denied);
		await assert.rejects(dns.lookupService(here, 1), denied);
		await assert.rejects(resolve(%[1]d), denied);
		assert.throws(dns.getServers, denied);`, port))
}

func TestASenderReachesAndHearsOnlyGrantedPeers(t *testing.T) {
	granted, grantedPort := listenForDatagrams(t)
	other, otherPort := listenForDatagrams(t)
	go func() {
		if _, from, err := granted.ReadFromUDP(make([]byte, 16)); err == nil {
			_, _ = other.WriteToUDP([]byte("other"), from)
			_, _ = granted.WriteToUDP([]byte("granted"), from)
		}
	}()
	checkDatagrams(t, []string{fmt.Sprint("localhost:", grantedPort)}, fmt.Sprintf(`
		socket.bind(0);
		await refused();
		socket.send('a', %[1]d, 'localhost');
		assert.equal(String((await once(socket, 'message'))[0]), 'granted');
		socket.send('a', %[2]d, here);
		await refused();
		socket.connect(%[2]d, here);
		await refused();
		await assert.rejects(resolve(%[2]d), denied);`, grantedPort, otherPort))
}
