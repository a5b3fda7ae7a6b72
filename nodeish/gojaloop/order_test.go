package gojaloop_test

import (
	"io"
	"testing"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/internal/ordertest"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

func TestRandomProgramsGiveNodesTraces(t *testing.T) {
	if !uvtest.Full() {
		t.Skip("an engine for each program is too slow for an ordinary run")
	}
	ordertest.CompareRecorded(t, runProgram)
	t.Run("live", func(t *testing.T) { ordertest.CompareNodes(t, runProgram) })
}

func runProgram(p *ordertest.Program) ordertest.Trace {
	return ordertest.RunHosted(func(rt *nodeish.Runtime, host *ordertest.Host) {
		js := gojaloop.New(rt, gojaloop.Config{Stderr: io.Discard})
		err := js.VM().Set("host", map[string]any{
			"log":   host.Log,
			"stall": host.Stall,
			"stat":  func(f goja.Value) { host.Stat(func() { js.Call(f) }) },
			"close": func(f goja.Value) { host.Close(func() { js.Call(f) }) },
		})
		rt.ReportUncaught(err)
		js.RunScript("program.js", p.JavaScript())
	})
}
