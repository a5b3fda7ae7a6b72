package uv_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestActiveResourcesListsWhatKeepsTheLoopAlive(t *testing.T) {
	loop := uvtest.NewLoop(t)
	early := loop.Hold()
	loop.RecordSites()
	timerSite := uvtest.NextLine()
	timer := uvtest.Must(uv.NewTimer(loop))
	assert.Equal(t, []uv.Resource{{Kind: "hold"}}, loop.ActiveResources(), "the timer is not started")

	require.NoError(t, timer.Start(time.Hour, 0, func() {}))
	workSite := uvtest.NextLine()
	uvtest.Must(uv.QueueWork(loop, func() error { return nil }, func(error) {}))
	holdSite := uvtest.NextLine()
	late := loop.Hold()
	require.NoError(t, loop.Post(func() {}))
	assert.Equal(t, []uv.Resource{
		{Kind: "timer", Site: timerSite}, {Kind: "work", Site: workSite},
		{Kind: "post"}, {Kind: "hold"}, {Kind: "hold", Site: holdSite},
	}, loop.ActiveResources())
	assert.Equal(t, "timer, made at "+timerSite, loop.ActiveResources()[0].String())

	early()
	late()
	timer.Unref()
	require.NoError(t, loop.Run())
	assert.Empty(t, loop.ActiveResources())
	timer.Close(nil)
}
