//go:build linux

package main

import (
	"fmt"
	"slices"
	"strings"
)

// A row is one contender's values, by round and then by metric.
type row struct {
	contender string
	rounds    [][]float64
}

func (r row) values(metric int) []float64 {
	values := make([]float64, len(r.rounds))
	for i, round := range r.rounds {
		values[i] = round[metric]
	}
	return values
}

// quantile interpolates between the two nearest values.
func quantile(values []float64, q float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	position := q * float64(len(sorted)-1)
	below := int(position)
	above := min(below+1, len(sorted)-1)
	return sorted[below] + (sorted[above]-sorted[below])*(position-float64(below))
}

func median(values []float64) float64 { return quantile(values, 0.5) }

// ratio compares the first metric round by round, which cancels slow drift.
func ratio(r, baseline row) float64 {
	ratios := r.values(0)
	for i, base := range baseline.values(0) {
		ratios[i] /= base
	}
	return median(ratios)
}

// table renders medians as Markdown, with the quartiles of the first metric and
// its ratio to the first contender's.
func table(b benchmark, rows []row) string {
	var out strings.Builder
	fmt.Fprintf(&out, "### %s: %s\n\n| | %s | quartiles | × %s |", b.name, b.title, b.metrics[0].name, rows[0].contender)
	for _, m := range b.metrics[1:] {
		fmt.Fprintf(&out, " %s |", m.name)
	}
	fmt.Fprintf(&out, "\n|---|%s\n", strings.Repeat("--:|", len(b.metrics)+2))
	for _, r := range rows {
		first, format := r.values(0), b.metrics[0].format
		fmt.Fprintf(&out, "| %s | "+format+" | "+format+"–"+format+" | %.2f |",
			r.contender, median(first), quantile(first, 0.25), quantile(first, 0.75), ratio(r, rows[0]))
		for i, m := range b.metrics[1:] {
			fmt.Fprintf(&out, " "+m.format+" |", median(r.values(i+1)))
		}
		out.WriteByte('\n')
	}
	return out.String()
}
