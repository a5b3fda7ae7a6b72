// Package nodetrace checks a module's order of events against Node's.
//
// A package's testdata/traces.js holds scenarios, and testdata/traces.json what
// Node logged in each. To record again:
//
//	node ../../internal/nodetrace/record.js testdata/traces.js > testdata/traces.json
package nodetrace

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/loopcore"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
)

//go:embed record.js
var recorder string

// Log adds a line to one of a scenario's traces. A line that begins with "name: " goes
// to the trace of that name, and any other to "main". The order between different traces
// is not compared.
type Log func(words ...any)

// Event returns a listener that logs name.
func (log Log) Event(name string) func() { return func() { log(name) } }

// A Scenario does in Go what the function of the same name does in traces.js.
type Scenario func(rt *nodeish.Runtime, log Log)

// Compare checks each scenario against the recording, and the recording against
// node if that is installed.
func Compare(t *testing.T, scenarios map[string]Scenario) {
	recording := uvtest.Must(os.ReadFile("testdata/traces.json"))
	var recorded map[string]map[string]string
	require.NoError(t, json.Unmarshal(recording, &recorded))
	require.Equal(t, slices.Sorted(maps.Keys(recorded)), slices.Sorted(maps.Keys(scenarios)))
	for name, scenario := range scenarios {
		t.Run(name, func(t *testing.T) {
			traces := map[string]string{}
			Run(t, func(rt *nodeish.Runtime) {
				scenario(rt, func(words ...any) {
					who, line, found := strings.Cut(strings.TrimSpace(fmt.Sprintln(words...)), ": ")
					if !found {
						who, line = "main", who
					}
					traces[who] = strings.TrimPrefix(traces[who]+", "+line, ", ")
				})
			})
			assert.Equal(t, recorded[name], traces)
		})
	}
	t.Run("live node", func(t *testing.T) {
		cmd := Tool(t, "node", "-e", recorder, "", "testdata/traces.js")
		assert.JSONEq(t, string(recording), string(uvtest.Must(cmd.Output())))
	})
}

// Tool returns a command that ends with the test, which it skips if the program
// is not installed.
func Tool(t *testing.T, program string, args ...string) *exec.Cmd {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(program + " is not installed")
	}
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stderr = os.Stderr
	return cmd
}

// Run runs main on a runtime, and fails if that fails or leaves anything open.
func Run(t *testing.T, main func(rt *nodeish.Runtime)) {
	t.Helper()
	require.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		rt.OnExit(func(int) { assert.Empty(t, loopcore.Of(rt.Loop()).Driver.Resources(), "left open") })
		main(rt)
	}))
}

// Async is like Run for an async function, and fails if that never returns.
func Async(t *testing.T, f func(rt *nodeish.Runtime)) {
	t.Helper()
	Run(t, func(rt *nodeish.Runtime) {
		returned := false
		rt.OnExit(func(int) { assert.True(t, returned, "the function is still waiting") })
		nodeish.Spawn(rt, func() error {
			f(rt)
			returned = true
			return nil
		})
	})
}

// Reason awaits p, and returns its error.
func Reason[T any](p *nodeish.Promise[T]) error {
	_, err := p.Await()
	return err
}
