//go:build linux

package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestABaselinePairsOurContendersAtEachSize(t *testing.T) {
	checkout := func(h *harness) ([]string, error) { return []string{h.checkout}, nil }
	costs := map[string]float64{"new": 104, "old": 100}
	b := benchmark{
		name: "job", metrics: []metric{{name: "ns"}}, sizes: []int{1, 2},
		contenders: []contender{{name: "C"}, {name: "uv", prepare: checkout}},
		measure: func(_ *harness, line []string, size int) ([]float64, error) {
			return []float64{costs[line[0]] + float64(size-1)*300}, nil
		},
	}
	h := testHarness(t, 1)
	var verdicts []string
	for _, pair := range b.beside("old") {
		r, err := h.run(pair)
		require.NoError(t, err)
		verdicts = append(verdicts, pair.targets[0].judge([]result{r}))
	}
	assert.Equal(t, []string{
		"**Missed.** job: uv, ns at most 1.03 × that of uv before: 1.04 (1.04–1.04)",
		"Held in one run. job: uv, ns at most 1.03 × that of uv before: 1.01 (1.01–1.01)",
	}, verdicts)
}
