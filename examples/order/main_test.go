package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/nodeish"
)

func output(t *testing.T, p program) (lines []string) {
	require.NoError(t, p.run(func(line string) { lines = append(lines, line) }))
	return lines
}

func TestInMainBothRun(t *testing.T) {
	assert.ElementsMatch(t, []string{"timeout", "immediate"}, output(t, inMain))
}

func TestInAFileCallbackTheImmediateAlwaysWins(t *testing.T) {
	const rounds = 1000
	// Each round starts when the last has left the loop dry.
	repeated := func(rt *nodeish.Runtime, say func(string)) {
		started := 0
		rt.OnBeforeExit(func(int) {
			if started++; started <= rounds {
				inFileCallback(rt, say)
			}
		})
	}
	lines := output(t, repeated)
	require.Len(t, lines, 2*rounds)
	for i := 0; i < len(lines); i += 2 {
		require.Equal(t, []string{"immediate", "timeout"}, lines[i:i+2])
	}
}

func TestNested(t *testing.T) {
	assert.Equal(t, []string{
		"tick from main", "immediate A", "tick from A", "immediate B", "tick from B",
		"next turn: immediate from A", "next turn: immediate from B",
	}, output(t, nested))
}
