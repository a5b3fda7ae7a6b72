//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// mostGrowth is what a change may multiply a cost by.
const mostGrowth = 1.03

// ours names the contenders that are built on uvgo, in the benchmarks that measure a cost.
var ours = []string{"uv", "uvnet", "nodenet", "nodehttp", "nodeish", "uvgo", "Async", "Await", "callbacks", "ServeMux", "websocket"}

func besideBaseline(selected []benchmark, checkout string) (pairs []benchmark, err error) {
	// build.sh runs the harness in bench/, where a relative path would mean another place.
	if _, err := os.Stat(filepath.Join(checkout, "bench", "go.mod")); err != nil || !filepath.IsAbs(checkout) {
		return nil, fmt.Errorf("-baseline needs the absolute path of a checkout of uvgo, not %q", checkout)
	}
	for _, b := range selected {
		pairs = append(pairs, b.beside(checkout)...)
	}
	if pairs == nil {
		return nil, errors.New("-baseline has nothing to compare in these benchmarks")
	}
	return pairs, nil
}

// beside returns benchmarks in which uvgo's contenders take turns with themselves
// as they are in another checkout. Two separate runs would differ by more than
// most changes do. Each size gets a benchmark, and so a verdict, of its own.
func (b benchmark) beside(checkout string) []benchmark {
	current := b.contenders
	b.contenders, b.targets = nil, nil
	for _, c := range current {
		if !slices.Contains(ours, c.name) {
			continue
		}
		old := c
		old.name += " before"
		c.beside, old.beside = old.name, ""
		old.prepare = func(h *harness) ([]string, error) {
			there := *h
			there.checkout = checkout
			return c.prepare(&there)
		}
		b.contenders = append(b.contenders, c, old)
		b.targets = append(b.targets, target{who: c.name, atMost: mostGrowth, of: old.name})
	}
	if b.contenders == nil {
		return nil
	}
	var pairs []benchmark
	for _, size := range b.sizes {
		pair := b
		if pair.sizes = []int{size}; len(b.sizes) > 1 {
			pair.title += fmt.Sprintf(": %s %s", count(size), b.sizeName)
		}
		pairs = append(pairs, pair)
	}
	return pairs
}
