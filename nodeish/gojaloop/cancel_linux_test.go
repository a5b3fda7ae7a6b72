package gojaloop_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

// busyScript keeps opening sockets, children and files, and calls hook at each step.
const busyScript = `
	const fs = require('fs'), http = require('http'), dgram = require('dgram'), { spawn } = require('child_process');
	const host = '127.0.0.1';
	const server = http.createServer((req, res) => { hook(); fs.createReadStream('data').on('open', () => hook()).pipe(res) });
	server.on('connection', () => hook()).listen(0, host, function ask() {
		hook();
		http.get({ host, port: server.address().port, agent: false }, (res) => res.on('data', () => hook()).on('end', ask));
	});
	spawn('/bin/cat').on('spawn', () => hook()).stdin.write('a');
	dgram.createSocket('udp4').bind(0, host, () => hook());
	fs.watch('.');
	fs.openSync('data');
	fs.promises.open('data').then(() => hook());
	hook();`

func TestNothingOutlivesARuntimeThatIsCancelledAtRandom(t *testing.T) {
	batches, rounds := 1, 25
	if uvtest.Full() {
		batches, rounds = 10, 100 // an isolated test has a time limit
	}
	for seed := range uint64(batches) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) { cancelAtRandom(t, seed, rounds) })
	}
}

func cancelAtRandom(t *testing.T, seed uint64, rounds int) {
	uvtest.Isolate(t, func() {
		config := gojaloop.Config{Dir: uvtest.TempDir(t), Permissions: gojaloop.AllPermissions()}
		require.NoError(t, os.WriteFile(config.Dir+"/data", make([]byte, 200_000), 0o644))
		runUntil := func(step int) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			require.ErrorIs(t, runWithHook(ctx, config, busyScript, func() {
				if step--; step == 0 {
					go cancel() // so that it also strikes between the steps
				}
			}), context.Canceled)
		}
		descriptors := func() int { return len(uvtest.Must(os.ReadDir("/proc/self/fd"))) }
		const steps = 25
		runUntil(steps) // the process makes a few descriptors of its own, once
		before, random := descriptors(), rand.New(rand.NewPCG(seed, 2))
		for round := range rounds {
			runUntil(1 + random.IntN(steps))
			require.Equal(t, before, descriptors(), "round %d", round)
			_, err := unix.Wait4(-1, nil, unix.WNOHANG, nil)
			assert.Equal(t, unix.ECHILD, err, "round %d", round)
		}
	})
}
