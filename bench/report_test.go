//go:build linux

package main

import (
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sample(sizes []int, targets ...target) result {
	r := result{benchmark: benchmark{
		name: "job", title: "A job & more", metrics: []metric{{name: "ns", decimals: 1}}, sizes: sizes, sizeName: "items",
		contenders: []contender{{name: "ours"}, {name: "theirs"}, {name: "more", beside: "theirs"}}, targets: targets,
	}}
	r.rows = []row{
		{"ours", sizes[0], [][]float64{{10}, {30}, {20}}},
		{"theirs", sizes[0], [][]float64{{20}, {60}, {4000}}},
		{"more", sizes[0], [][]float64{{40}, {60}, {12_000}}},
	}
	return r
}

func TestRatiosAreTakenRoundByRound(t *testing.T) {
	assert.Equal(t, `|  | ns | quartiles |
|---|--:|--:|
| ours | 20.0 | 15.0–25.0 |
| theirs | 60.0 | 40.0–2,030 |
| more | 60.0 | 50.0–6,030 |

- ours ÷ theirs: 0.50 (0.01–0.50)
- more ÷ theirs: 2.00 (1.00–3.00)
`, sample([]int{1}).markdown())
}

func TestTheIntervalOfAMedianIsThatOfTheSignTest(t *testing.T) {
	for count, lowest := range map[int]float64{1: 1, 5: 1, 6: 1, 8: 1, 9: 2, 15: 4, 30: 10, 100: 40} {
		var values []float64
		for i := range count {
			values = append(values, float64(count-i))
		}
		past := float64(count + 1)
		assert.Equal(t, estimate{past / 2, lowest, past - lowest}, estimateMedian(values), "%d values", count)
	}
}

func TestATargetMustHoldInEachRun(t *testing.T) {
	first := sample([]int{1},
		target{who: "ours", faster: 2, of: "theirs"}, target{who: "ours", atMost: 0.7, of: "theirs"},
		target{who: "ours", atMost: 20}, target{who: "ours", atMost: 1, of: "absent"})
	second := sample([]int{1})
	second.rows[1].rounds = [][]float64{{15}, {45}, {30}}
	assert.Equal(t, `- **Missed.** job: ours, at least 2 × the rate of theirs: 2.00 (2.00–200.00) and 1.50 (1.50–1.50)
- Met. job: ours, ns at most 0.7 × that of theirs: 0.50 (0.01–0.50) and 0.67 (0.67–0.67)
- Met. job: ours, ns at most 20.0: 20.0 and 20.0
`, verdicts([]result{first, second}))
	assert.NotContains(t, verdicts([]result{first}), "Met.")
	assert.Equal(t, []float64{20, 60, 4000, 15, 45, 30}, pooled([]result{first, second}).rows[1].values(0))
}

func TestAFailureSparesTheOtherBenchmarks(t *testing.T) {
	var order []string
	named := func(name string, err error) benchmark {
		return benchmark{
			name: name, metrics: []metric{{name: "ns"}}, sizes: []int{1}, mostRounds: 1,
			contenders: []contender{{prepare: func(*harness) ([]string, error) { return []string{name}, nil }}},
			measure: func(*harness, []string, int) ([]float64, error) {
				order = append(order, name)
				return []float64{1}, err
			},
		}
	}
	results, err := testHarness(t, 5).runAll(io.Discard, []benchmark{named("a", nil), named("b", os.ErrClosed), named("c", nil)}, 2, false)
	require.ErrorIs(t, err, os.ErrClosed)
	assert.Equal(t, []string{"a", "b", "c", "a", "c"}, order)
	assert.Len(t, results, 2)
}

func testHarness(t *testing.T, rounds int) *harness {
	h := &harness{rounds: rounds, checkout: "new"}
	if err := h.chooseCores(); err != nil {
		t.Skip(err)
	}
	return h
}

func TestPublishReplacesOnlyItsOwnPartAndDrawsItsChart(t *testing.T) {
	const (
		chart      = "![](charts/job.svg)\n"
		lines      = "| `job`: old | 1 |\n|  | 2 |\n"
		otherLines = "| `job-16`: kept | 3 |\n|  | 4 |\n"
		marked     = "<!-- job -->\nold<!-- end -->"
		rest       = "kept<!-- end -->"
	)
	one, sweep := sample([]int{1}), sample([]int{1, 1000})
	for want, r := range map[string]result{
		"| `job`: A job & more | ns | ours 20.0 | theirs 60.0 | 0.50 (0.01–0.50) |\n" +
			"|  |  | more 60.0 | theirs 60.0 | 2.00 (1.00–3.00) |\n" + otherLines + marked: one,
		lines + otherLines + "<!-- job -->\n**A job & more** (`job`)\n\n" + sweep.markdown() + "\n<!-- end -->": sweep,
	} {
		dir := t.TempDir()
		page := filepath.Join(dir, "page.md")
		require.NoError(t, os.Mkdir(filepath.Join(dir, "charts"), 0o755))
		require.NoError(t, os.WriteFile(page, []byte(chart+lines+otherLines+marked+rest), 0o644))
		require.NoError(t, r.publish(page))
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		assert.Equal(t, chart+want+rest, string(text))

		svg, err := os.ReadFile(filepath.Join(dir, "charts", "job.svg"))
		require.NoError(t, err)
		var drawn struct {
			Text []string `xml:"text"`
		}
		require.NoError(t, xml.Unmarshal(svg, &drawn))
		assert.Subset(t, drawn.Text, []string{"A job & more", "ours", "theirs"})

		r.name = "other"
		assert.ErrorContains(t, r.publish(page), "no place")
	}
}

func TestEveryBenchmarkHasAPlaceAndNamesItsOwnContenders(t *testing.T) {
	text, err := os.ReadFile(performancePage)
	require.NoError(t, err)
	for _, b := range benchmarks() {
		assert.Len(t, b.place().FindAllString(string(text), -1), 1, b.name)
		known, named := []string{""}, []string{}
		for _, c := range b.contenders {
			known, named = append(known, c.name), append(named, c.beside)
		}
		for _, goal := range b.targets {
			named = append(named, goal.who, goal.of)
		}
		assert.Subset(t, known, named, b.name)
	}
}
