//go:build linux

package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A result is what a benchmark's contenders did.
type result struct {
	benchmark
	rows []row
}

// A row is one contender's values at one size, by round and then by metric.
type row struct {
	contender string
	size      int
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

// ratio compares a metric round by round, which cancels slow drift.
func ratio(r, baseline row, metric int) float64 {
	ratios := r.values(metric)
	for i, base := range baseline.values(metric) {
		ratios[i] /= base
	}
	return median(ratios)
}

func (r result) row(contender string, size int) (_ row, found bool) {
	i := slices.IndexFunc(r.rows, func(each row) bool { return each.contender == contender && each.size == size })
	if i < 0 {
		return row{}, false
	}
	return r.rows[i], true
}

// names lists the contenders that ran.
func (r result) names() []string {
	var names []string
	for _, each := range r.rows {
		names = append(names, each.contender)
	}
	return slices.Compact(names)
}

func (r result) markdown() string {
	if len(r.sizes) > 1 {
		return r.sweepTables()
	}
	text := r.table()
	separator := "\n"
	for _, t := range r.targets {
		if verdict := t.judge(r); verdict != "" {
			text, separator = text+separator+"- "+verdict+"\n", ""
		}
	}
	return text
}

// table renders medians, with the quartiles of the first metric.
func (r result) table() string {
	head := []string{"", r.metrics[0].name, "quartiles"}
	for _, m := range r.metrics[1:] {
		head = append(head, m.name)
	}
	lines := [][]string{head}
	for _, each := range r.rows {
		first := r.metrics[0]
		line := []string{each.contender, first.format(median(each.values(0))), first.quartiles(each.values(0))}
		for i, m := range r.metrics[1:] {
			line = append(line, m.format(median(each.values(i+1))))
		}
		lines = append(lines, line)
	}
	return markdownTable(lines)
}

// sweepTables renders one table for each metric, with a column for each size.
func (r result) sweepTables() string {
	var tables []string
	for i, m := range r.metrics {
		head := []string{m.name + ", by " + r.sizeName}
		for _, size := range r.sizes {
			head = append(head, count(size))
		}
		lines := [][]string{head}
		for _, name := range r.names() {
			line := []string{name}
			for _, size := range r.sizes {
				cell := "not run"
				if each, ran := r.row(name, size); ran {
					if cell = m.format(median(each.values(i))); i == 0 {
						cell += " (" + m.quartiles(each.values(i)) + ")"
					}
				}
				line = append(line, cell)
			}
			lines = append(lines, line)
		}
		tables = append(tables, markdownTable(lines))
	}
	return strings.Join(tables, "\n")
}

func markdownTable(lines [][]string) string {
	var out strings.Builder
	for i, line := range lines {
		fmt.Fprintf(&out, "| %s |\n", strings.Join(line, " | "))
		if i == 0 {
			fmt.Fprintf(&out, "|---|%s\n", strings.Repeat("--:|", len(line)-1))
		}
	}
	return out.String()
}

func (m metric) format(value float64) string {
	switch {
	case math.IsNaN(value):
		return "–"
	case value >= 999.5:
		return count(int(math.Round(value)))
	}
	return strconv.FormatFloat(value, 'f', m.decimals, 64)
}

func (m metric) quartiles(values []float64) string {
	return m.format(quantile(values, 0.25)) + "–" + m.format(quantile(values, 0.75))
}

// count groups the digits of n in threes.
func count(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", count(n/1000), n%1000)
}
