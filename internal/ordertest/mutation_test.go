package ordertest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A mutant is nodeish with one piece of its source replaced.
type mutant struct{ name, file, old, wrong string }

var mutants = []mutant{
	{
		name: "microtasks before ticks", file: "checkpoint.go",
		old:   "if !rt.ticks.empty() {",
		wrong: "if rt.runMicrotasks(); !rt.ticks.empty() {",
	},
	{
		// Sorting a list again before each later deadline makes one heap of them all.
		name: "one deadline heap", file: "timer_lists.go",
		old:   "case t.start+list.delay > now:",
		wrong: "case t.start+list.delay > list.expiry:",
	},
}

// overlay returns a file for go test's -overlay flag.
func (m mutant) overlay(t *testing.T) string {
	original, err := filepath.Abs(filepath.Join("..", "..", "nodeish", m.file))
	require.NoError(t, err)
	source, err := os.ReadFile(original)
	require.NoError(t, err)
	require.Equal(t, 1, strings.Count(string(source), m.old), "%s has changed; update this mutant", m.file)

	dir := t.TempDir()
	mutated, overlay := filepath.Join(dir, m.file), filepath.Join(dir, "overlay.json")
	require.NoError(t, os.WriteFile(mutated, []byte(strings.Replace(string(source), m.old, m.wrong, 1)), 0o600))
	text, err := json.Marshal(map[string]map[string]string{"Replace": {original: mutated}})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(overlay, text, 0o600))
	return overlay
}

var shrunkProgram = regexp.MustCompile(`(?s)seed \d+ differs on node \S+ shrunk:\n(.*?)node: `)

func TestWrongOrderIsCaught(t *testing.T) {
	skipUnlessNative(t)
	if testing.Short() {
		t.Skip("it compiles nodeish twice more")
	}
	for _, m := range mutants {
		t.Run(m.name, func(t *testing.T) {
			t.Parallel()
			cmd := exec.Command("go", "test", "-overlay", m.overlay(t), "-vet=off", "-ldflags=-w", "-v", "-run", "^TestAgreesWith", ".")
			first, _, _ := strings.Cut(os.Getenv("UVGO_NODES"), string(filepath.ListSeparator))
			cmd.Env = append(os.Environ(), "UVGO_FULL=", "UVGO_SEED=", "UVGO_NODES="+first)
			raw, err := cmd.CombinedOutput()
			output := string(raw)
			require.Error(t, err, output)
			assert.Regexp(t, `seed \d+ differs from its recorded trace`, output)
			if !strings.Contains(output, "--- SKIP: TestAgreesWithNode") {
				report := shrunkProgram.FindStringSubmatch(output)
				require.NotNil(t, report, output)
				t.Log(report[1])
				assert.LessOrEqual(t, strings.Count(report[1], "enter("), 10, "callbacks in the shrunk program")
			}
		})
	}
}
