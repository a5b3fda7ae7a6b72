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

// pooled puts the rounds of several runs of one benchmark together.
func pooled(runs []result) result {
	all := result{benchmark: runs[0].benchmark}
	for i, each := range runs[0].rows {
		each.rounds = nil
		for _, run := range runs {
			each.rounds = append(each.rounds, run.rows[i].rounds...)
		}
		all.rows = append(all.rows, each)
	}
	return all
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
	return r.table()
}

// A comparison is one of uvgo's contenders, and one that it is measured against.
type comparison struct{ ours, theirs row }

// comparisons pairs each contender with the one that it names. The first, if it names
// none, is paired with all the rest. Contenders that did not run are left out.
func (r result) comparisons() (all []comparison) {
	first := r.contenders[0]
	for _, c := range r.contenders {
		who, of := first.name, c.name
		if c.beside != "" {
			who, of = c.name, c.beside
		} else if c.name == first.name || first.beside != "" {
			continue
		}
		ours, weRan := r.row(who, r.sizes[0])
		theirs, theyRan := r.row(of, r.sizes[0])
		if weRan && theyRan {
			all = append(all, comparison{ours, theirs})
		}
	}
	return all
}

// table renders medians, with the quartiles and the ratios of the first metric.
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
	text, separator := markdownTable(lines), "\n"
	for _, c := range r.comparisons() {
		text += fmt.Sprintf("%s- %s ÷ %s: %v\n", separator, c.ours.contender, c.theirs.contender, ratio(c.ours, c.theirs, 0))
		separator = ""
	}
	return text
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

func markdownLine(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func markdownTable(lines [][]string) string {
	var out strings.Builder
	for i, line := range lines {
		out.WriteString(markdownLine(line...))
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
