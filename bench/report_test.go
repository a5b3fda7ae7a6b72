//go:build linux

package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sample(sizes []int, targets ...target) result {
	r := result{benchmark: benchmark{name: "job", title: "A <job>", metrics: []metric{{"ns", 1}}, sizes: sizes, sizeName: "items", targets: targets}}
	r.rows = []row{
		{"ours", sizes[0], [][]float64{{10}, {30}, {20}}},
		{"theirs", sizes[0], [][]float64{{20}, {60}, {4000}}},
	}
	return r
}

func TestTargetsAreJudgedRoundByRound(t *testing.T) {
	r := sample([]int{1},
		target{who: "ours", faster: 2, of: "theirs"}, target{who: "ours", faster: 2.5, of: "theirs"},
		target{who: "ours", atMost: 0.4, of: "theirs"}, target{who: "ours", atMost: 20}, target{who: "ours", atMost: 1, of: "absent"})
	assert.Equal(t, `|  | ns | quartiles |
|---|--:|--:|
| ours | 20.0 | 15.0–25.0 |
| theirs | 60.0 | 40.0–2,030 |

- Met. ours: 2.00 × the rate of theirs (target: 2)
- **Missed.** ours: 2.00 × the rate of theirs (target: 2.5)
- **Missed.** ours, ns: 0.50 × that of theirs (target: at most 0.4)
- Met. ours, ns: 20.0 (target: at most 20.0)
`, r.markdown())
}

func TestPublishReplacesOnlyItsOwnPartAndDrawsItsChart(t *testing.T) {
	for _, r := range []result{sample([]int{1}), sample([]int{1, 1000})} {
		dir := t.TempDir()
		page := filepath.Join(dir, "page.md")
		require.NoError(t, os.Mkdir(filepath.Join(dir, "charts"), 0o755))
		require.NoError(t, os.WriteFile(page, []byte("![](charts/job.svg)<!-- job -->old<!-- end -->kept<!-- end -->"), 0o644))
		require.NoError(t, r.publish(page))
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		assert.Equal(t, "![](charts/job.svg)<!-- job -->\n**A <job>** (`job`)\n\n"+r.markdown()+"\n<!-- end -->kept<!-- end -->", string(text))

		chart, err := os.ReadFile(filepath.Join(dir, "charts", "job.svg"))
		require.NoError(t, err)
		var drawn struct {
			Text []string `xml:"text"`
		}
		require.NoError(t, xml.Unmarshal(chart, &drawn))
		assert.Subset(t, drawn.Text, []string{"A <job>", "ours", "theirs"})

		r.name = "other"
		assert.ErrorContains(t, r.publish(page), "no place")
	}
}

func TestThePageHasAPlaceForEveryBenchmark(t *testing.T) {
	text, err := os.ReadFile(performancePage)
	require.NoError(t, err)
	for _, b := range benchmarks() {
		assert.Contains(t, string(text), "<!-- "+b.name+" -->")
	}
}
