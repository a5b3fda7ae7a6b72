package ordertest

import (
	_ "embed" // for the recorded traces
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

// The numbers of programs in an ordinary run and in a full one. Seeds start at 1.
const (
	usualPrograms = 300
	fullPrograms  = 10_000
)

const progressEvery = 500

// recorded has a line for each seed of an ordinary run.
//
//go:embed testdata/traces.txt
var recorded string

// CompareRecorded fails unless run gives the traces that were recorded from node
// on Linux. go test -run Recorded -record, in this package, records them anew.
func CompareRecorded(t *testing.T, run func(*Program) Trace) {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(recorded), "\n")
	require.Len(t, lines, usualPrograms)
	cut := 0
	for i, line := range lines {
		seed := uint64(i + 1)
		p := Generate(seed)
		got, want := run(p), Trace(strings.TrimSpace(line))
		if end := strings.Index(string(got), earlyClose); end >= 0 && runtime.GOOS == "windows" {
			got, want = got[:end], want[:min(end, len(want))]
			cut++
		}
		if got != want {
			t.Fatalf("seed %d differs from its recorded trace:\n%s", seed, describe(p, want, got))
		}
	}
	t.Logf("%d traces agree, %d of them only up to a close callback that Windows runs a turn early", len(lines), cut)
}

// CompareNodes fails, with the seed and a shrunk program, unless run gives the
// same traces as each of [Nodes]. UVGO_SEED limits it to one program.
func CompareNodes(t *testing.T, run func(*Program) Trace) {
	t.Helper()
	first, last := uint64(1), uint64(usualPrograms)
	if uvtest.Full() {
		last = fullPrograms
	}
	if text := os.Getenv("UVGO_SEED"); text != "" {
		seed, err := strconv.ParseUint(text, 10, 63)
		require.NoError(t, err, "UVGO_SEED")
		first, last = seed, seed
	}
	for i, path := range Nodes(t) {
		t.Run(strconv.Itoa(i+1), func(t *testing.T) {
			t.Parallel()
			node := StartNode(t, path)
			var report string // on the last program that differed
			differs := func(p *Program) bool {
				want, got := node.Run(p), run(p)
				if want != got {
					report = describe(p, want, got)
				}
				return want != got
			}
			for seed := first; seed <= last; seed++ {
				if p := Generate(seed); differs(p) {
					p.Shrink(differs)
					t.Fatalf("seed %d differs on node %s; shrunk:\n%s", seed, node.Version, report)
				}
				if seed == last || seed%progressEvery == 0 {
					t.Logf("%d programs agree with node %s", seed-first+1, node.Version)
				}
			}
		})
	}
}

func describe(p *Program, want, got Trace) string {
	return fmt.Sprintf("%snode: %s\nours: %s", p, want, got)
}
