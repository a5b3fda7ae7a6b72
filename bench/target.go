//go:build linux

package main

import "fmt"

// A target is what uvgo aims for in a metric that is a cost: at most a value, at
// most a multiple of a peer's cost, or so many times faster than a peer.
type target struct {
	who, of        string
	metric         int
	atMost, faster float64
}

// judge says what was reached, or nothing if a contender did not run.
func (t target) judge(r result) string {
	ours, weRan := r.row(t.who, r.sizes[0])
	theirs, theyRan := r.row(t.of, r.sizes[0])
	m := r.metrics[t.metric]
	var text string
	var met bool
	switch {
	case !weRan || t.of != "" && !theyRan:
		return ""
	case t.of == "":
		value := median(ours.values(t.metric))
		text, met = fmt.Sprintf("%s, %s: %s (target: at most %s)", t.who, m.name, m.format(value), m.format(t.atMost)), value <= t.atMost
	case t.faster > 0:
		factor := ratio(theirs, ours, t.metric)
		text, met = fmt.Sprintf("%s: %.2f × the rate of %s (target: %g)", t.who, factor, t.of, t.faster), factor >= t.faster
	default:
		factor := ratio(ours, theirs, t.metric)
		text, met = fmt.Sprintf("%s, %s: %.2f × that of %s (target: at most %g)", t.who, m.name, factor, t.of, t.atMost), factor <= t.atMost
	}
	if met {
		return "Met. " + text
	}
	return "**Missed.** " + text
}
