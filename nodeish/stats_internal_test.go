package nodeish

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestADelayIsRoundedUpByAnEighthAtMost(t *testing.T) {
	for d := time.Duration(0); d < 9*time.Hour; d += d/50 + 100 {
		got := ceilingOf(bucketOf(d))
		require.Greater(t, got, d)
		require.LessOrEqual(t, got, d+max(d/8, time.Microsecond))
	}
	assert.Equal(t, len(histogram{})-1, bucketOf(math.MaxInt64))
	assert.Zero(t, bucketOf(-1))
}

func TestPercentiles(t *testing.T) {
	const µs = time.Microsecond
	var earlier Stats
	earlier.delays[bucketOf(time.Second)] = 1000
	s := earlier
	for d, turns := range map[time.Duration]uint64{0: 50, 3 * µs: 40, 6 * µs: 9, 9 * µs: 1} {
		s.delays[bucketOf(d)] += turns
	}
	assert.Equal(t, Delay{P50: µs, P90: 4 * µs, P99: 7 * µs, Max: 10 * µs}, s.Since(earlier).Delay)
	assert.Zero(t, s.Since(s))
}
