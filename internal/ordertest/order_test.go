package ordertest

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var record = flag.Bool("record", false, "write testdata/traces.txt from the first node")

func TestAgreesWithNode(t *testing.T) { CompareNodes(t, (*Program).Run) }

func TestAgreesWithRecordedTraces(t *testing.T) {
	if !*record {
		CompareRecorded(t, (*Program).Run)
		return
	}
	node := StartNode(t, Nodes(t)[0])
	var traces []byte
	for seed := range uint64(usualPrograms) {
		traces = fmt.Appendln(traces, node.Run(Generate(seed+1)))
	}
	require.NoError(t, os.WriteFile("testdata/traces.txt", traces, 0o600))
}

func TestForkingChangesNoTrace(t *testing.T) {
	for _, path := range Nodes(t) {
		node := StartNode(t, path)
		statuses := map[string]bool{}
		for i, line := range strings.Split(strings.TrimSpace(recorded), "\n") {
			status := line[strings.LastIndex(line, "=")+1:]
			if statuses[status] {
				continue
			}
			statuses[status] = true
			forked := node.Run(Generate(uint64(i + 1)))
			fresh := node.command()
			output, _ := fresh.Output() // its status is compared
			assert.EqualValues(t, fmt.Sprint(strings.ReplaceAll(string(output), "\n", " "), "status=", fresh.ProcessState.ExitCode()), forked)
		}
	}
}

func TestOrdinaryRunCoversEveryStepAndThrow(t *testing.T) {
	var made, threw [opCount]bool
	for i, trace := range strings.Split(strings.TrimSpace(recorded), "\n") {
		Generate(uint64(i + 1)).main.walk(func(s *step) {
			if s.op == opMain || strings.Contains(" "+trace, " "+s.name()+"@") || strings.Contains(" "+trace, " "+s.name()+":") {
				for _, statement := range s.body {
					threw[s.op] = threw[s.op] || statement.op == opThrow
					made[statement.op] = true
				}
			}
			made[s.op] = made[s.op] || s.op.isExpression()
		})
	}
	for o := opMain + 1; o < opCount; o++ {
		assert.True(t, made[o], "no program has %s", forms[o].text)
		assert.Equal(t, o.hasCallback(), threw[o], "a throw in %s", forms[o].text)
	}
	assert.True(t, threw[opMain], "a throw in the main script")
}
