//go:build linux

package main

import (
	"cmp"
	"fmt"
	"strings"
)

// A target is what uvgo aims for in a metric that is a cost: at most a value, at
// most a multiple of a peer's cost, or so many times faster than a peer.
type target struct {
	who, of        string
	metric         int
	atMost, faster float64
	// ofSize, if it is set, compares the contender at the largest size with itself at this one.
	ofSize int
}

// verdicts has a line for each target of a benchmark whose contenders ran.
func verdicts(runs []result) (text string) {
	for _, t := range runs[0].targets {
		if verdict := t.judge(runs); verdict != "" {
			text += "- " + verdict + "\n"
		}
	}
	return text
}

// judge says what each run reached, or nothing if a contender did not run.
func (t target) judge(runs []result) string {
	var figures []string
	verdict := "Met."
	if len(runs) == 1 {
		verdict = "Held in one run."
	}
	for _, r := range runs {
		figure, held := t.reached(r)
		if figure == "" {
			return ""
		}
		if figures = append(figures, figure); !held {
			verdict = "**Missed.**"
		}
	}
	b := runs[0].benchmark
	return fmt.Sprintf("%s %s: %s, %s: %s", verdict, b.name, t.who, t.aim(b), strings.Join(figures, " and "))
}

func (t target) aim(b benchmark) string {
	m := b.metrics[t.metric]
	switch {
	case t.faster > 0:
		return fmt.Sprintf("at least %g × the rate of %s", t.faster, t.of)
	case t.ofSize > 0:
		return fmt.Sprintf("%s at most %g × that with %s %s", m.name, t.atMost, count(t.ofSize), b.sizeName)
	case t.of != "":
		return fmt.Sprintf("%s at most %g × that of %s", m.name, t.atMost, t.of)
	}
	return fmt.Sprintf("%s at most %s", m.name, m.format(t.atMost))
}

func (t target) reached(r result) (figure string, held bool) {
	size := r.sizes[len(r.sizes)-1]
	ours, weRan := r.row(t.who, size)
	theirs, theyRan := r.row(cmp.Or(t.of, t.who), cmp.Or(t.ofSize, size))
	switch {
	case !weRan || !theyRan:
		return "", false
	case t.faster > 0:
		factor := ratio(theirs, ours, t.metric)
		return factor.String(), factor.median >= t.faster
	case t.of != "" || t.ofSize > 0:
		factor := ratio(ours, theirs, t.metric)
		return factor.String(), factor.median <= t.atMost
	}
	value := median(ours.values(t.metric))
	return r.metrics[t.metric].format(value), value <= t.atMost
}
