package uv_test

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestAResetIsReportedOnceAndHarmsNoOtherConnection(t *testing.T) {
	loop := uvtest.NewLoop(t)
	victim, peer := uvtest.NetPeer(t, loop)
	defer victim.Close(nil)
	bystander, neighbour := uvtest.NetPeer(t, loop)
	defer bystander.Close(nil)

	fillWriteQueue(t, victim)
	var reads, writes, shutdowns []error
	require.NoError(t, victim.Write([]byte("queued"), func(err error) { writes = append(writes, err) }))
	require.NoError(t, victim.Shutdown(func(err error) { shutdowns = append(shutdowns, err) }))
	require.NoError(t, victim.ReadStart(func(_ []byte, err error) { reads = append(reads, err) }))
	require.NoError(t, peer.SetLinger(0))
	require.NoError(t, peer.Close())
	require.NoError(t, loop.Run())

	require.Len(t, reads, 1)
	assert.Error(t, reads[0])
	require.Len(t, writes, 1)
	assert.Error(t, writes[0])
	assert.Len(t, shutdowns, 1)
	assert.Zero(t, victim.WriteQueueSize())

	require.NoError(t, bystander.Write([]byte("still here"), nil))
	require.NoError(t, bystander.Shutdown(nil))
	require.NoError(t, loop.Run())
	assert.Equal(t, "still here", string(uvtest.Must(io.ReadAll(neighbour))))
}

func TestWritesToAResetPeerFailWithoutASignal(t *testing.T) {
	uvtest.SkipOnWine(t, "Wine turns package net's reset into an orderly close")
	loop := uvtest.NewLoop(t)
	conn, peer := uvtest.NetPeer(t, loop)
	defer conn.Close(nil)
	require.NoError(t, peer.SetLinger(0))
	require.NoError(t, peer.Close())
	require.NoError(t, conn.ReadStart(func(_ []byte, err error) { assert.ErrorIs(t, err, uv.ECONNRESET) }))
	require.NoError(t, loop.Run())

	failures := 0
	count := func(err error) {
		if err != nil {
			failures++
		}
	}
	count(conn.Write([]byte("one"), count))
	count(conn.Writev([][]byte{{'t'}, {'w', 'o'}}, count))
	require.NoError(t, loop.Run())
	assert.Equal(t, 2, failures)
}
