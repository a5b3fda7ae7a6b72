//go:build linux

package main

import (
	"fmt"
	"math"
	"slices"
)

// quantile interpolates between the two nearest values.
func quantile(values []float64, q float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	position := q * float64(len(sorted)-1)
	below := int(position)
	above := min(below+1, len(sorted)-1)
	return sorted[below] + (sorted[above]-sorted[below])*(position-float64(below))
}

func median(values []float64) float64 { return quantile(values, 0.5) }

// An estimate is a median, with an interval of at least 95% confidence. Fewer than
// six values cannot give that, and the interval is then their range.
type estimate struct{ median, low, high float64 }

func (e estimate) String() string { return fmt.Sprintf("%.2f (%.2f–%.2f)", e.median, e.low, e.high) }

// estimateMedian assumes nothing of how the values are distributed. Each falls below
// the true median as a coin falls heads, which says how many can be dropped at each end.
func estimateMedian(values []float64) estimate {
	sorted, n := slices.Sorted(slices.Values(values)), len(values)
	dropped := 0
	exactly := math.Pow(0.5, float64(n)) // the chance of as many heads as are dropped
	for atMost := exactly; ; dropped++ {
		exactly *= float64(n-dropped) / float64(dropped+1)
		if atMost += exactly; atMost > 0.025 || dropped+1 >= n/2 {
			return estimate{median(sorted), sorted[dropped], sorted[n-1-dropped]}
		}
	}
}

// ratio compares a metric round by round, which cancels slow drift.
func ratio(r, baseline row, metric int) estimate {
	ratios := r.values(metric)
	for i, base := range baseline.values(metric) {
		ratios[i] /= base
	}
	return estimateMedian(ratios)
}
