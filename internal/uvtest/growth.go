package uvtest

import (
	"strconv"
	"testing"
)

// BenchmarkGrowth runs work on n items and on ten times as many, and reports the
// time for each item. The two are alike if an operation takes constant time.
func BenchmarkGrowth(b *testing.B, name string, n int, work func(b *testing.B, n int)) {
	for _, n := range []int{n, 10 * n} {
		b.Run(name+"/"+strconv.Itoa(n), func(b *testing.B) {
			for b.Loop() {
				work(b, n)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/item")
		})
	}
}
