// Order runs three classic programs about the order of Node's queues.
//
// Usage:
//
//	order [main|io|nested]...
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
)

type program func(rt *nodeish.Runtime, say func(string))

var programs = map[string]program{"main": inMain, "io": inFileCallback, "nested": nested}

// inMain may print either order: it depends on whether the clock reaches its next
// millisecond before the loop starts.
func inMain(rt *nodeish.Runtime, say func(string)) {
	rt.SetTimeout(0, func() { say("timeout") })
	rt.SetImmediate(func() { say("immediate") })
}

// inFileCallback always prints the immediate first, because the check phase comes
// between I/O and timers.
func inFileCallback(rt *nodeish.Runtime, say func(string)) {
	file, err := os.CreateTemp("", "order")
	if rt.ReportUncaught(err); err != nil {
		return
	}
	file.Close()
	rt.OnExit(func(int) { os.Remove(file.Name()) })

	nodefs.ReadFile(rt, file.Name()).OnSettled(func(_ []byte, err error) {
		rt.ReportUncaught(err)
		rt.SetTimeout(0, func() { say("timeout") })
		rt.SetImmediate(func() { say("immediate") })
	})
}

// nested shows that an immediate's ticks run before the next immediate, and that
// an immediate set by another waits for the next turn.
func nested(rt *nodeish.Runtime, say func(string)) {
	for _, name := range []string{"A", "B"} {
		rt.SetImmediate(func() {
			say("immediate " + name)
			rt.SetImmediate(func() { say("next turn: immediate from " + name) })
			rt.NextTick(func() { say("tick from " + name) })
		})
	}
	rt.NextTick(func() { say("tick from main") })
}

func (p program) run(say func(string)) error {
	return nodeish.Run(context.Background(), func(rt *nodeish.Runtime) { p(rt, say) })
}

func main() {
	log.SetFlags(0)
	names := os.Args[1:]
	if len(names) == 0 {
		names = []string{"main", "io", "nested"}
	}
	for _, name := range names {
		p, ok := programs[name]
		if !ok {
			log.Fatalf("no program is named %q; usage: order [main|io|nested]...", name)
		}
		fmt.Println(name + ":")
		if err := p.run(func(line string) { fmt.Println("  " + line) }); err != nil {
			log.Fatal(err)
		}
	}
}
