package util

import (
	"context"
	"slices"
	"strings"
)

const (
	// itemSize is the size of the numbers that stand for the items of two lists.
	itemSize = 4
	// mostEdits bounds the search, whose memory grows with its square.
	mostEdits = 2000
)

// editScript compares two lists by Myers's method. It returns a letter for each step: "=" for
// an item of both, "+" for one of a alone, and "-" for one of b alone. Past mostEdits the
// script is right, but not the shortest.
func editScript(ctx context.Context, a, b []byte) string {
	n, m := len(a)/itemSize, len(b)/itemSize
	// reach[d][i] is how far into a one gets with d edits, of which i are "+".
	var reach [][]int
	// before says where the last edit of such a path starts, and what it is.
	before := func(d, i int) (x int, step byte) {
		if i == 0 || i < d && reach[d-1][i-1] < reach[d-1][i] {
			return reach[d-1][i], '-'
		}
		return reach[d-1][i-1] + 1, '+'
	}
	for d := 0; d <= mostEdits && ctx.Err() == nil; d++ {
		reach = append(reach, make([]int, d+1))
		for i := 0; i <= d; i++ {
			x := 0
			if d > 0 {
				x, _ = before(d, i)
			}
			y := x - i + (d - i)
			for x < n && y < m && [itemSize]byte(a[x*itemSize:]) == [itemSize]byte(b[y*itemSize:]) {
				x, y = x+1, y+1
			}
			if reach[d][i] = x; x < n || y < m {
				continue
			}
			var steps []byte
			for ; d > 0; d-- {
				start, step := before(d, i)
				steps = append(append(steps, strings.Repeat("=", reach[d][i]-start)...), step)
				if step == '+' {
					i--
				}
			}
			slices.Reverse(steps)
			return strings.Repeat("=", reach[0][0]) + string(steps)
		}
	}
	return strings.Repeat("+", n) + strings.Repeat("-", m)
}
