//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"

	"github.com/uvgo-dev/uvgo/bench/internal/server"
)

const allocations = 2

var workloadMetrics = []metric{{name: "ns/operation", decimals: 1}, {name: "CPU ns/operation", decimals: 1}, allocations: {name: "Go allocations", decimals: 2}}

func workloadBenchmarks() []benchmark {
	noAllocation := target{who: "nodeish", metric: allocations, atMost: 0.01}
	oneAllocation := target{who: "nodeish", metric: allocations, atMost: 1.01}
	faster := func(factor float64, peer string) target { return target{who: "nodeish", faster: factor, of: peer} }
	withinTwice := target{who: "nodeish", atMost: 2, of: "Node"}
	return []benchmark{
		workload("tick-chain", "A tick that schedules the next", 1000, faster(4, "Node"), noAllocation),
		workload("tick-batch", "Ticks scheduled 1,000 at a time", 1000, faster(4, "Node"), noAllocation),
		workload("microtask-chain", "A microtask that schedules the next", 1000, faster(2.5, "Node"), noAllocation),
		workload("microtask-batch", "Microtasks scheduled 1,000 at a time", 1000, faster(2.5, "Node"), noAllocation),
		workload("timer-clear", "A timer set and cleared", 1000, faster(3, "Node"), faster(1, "time")).against("time", "./peers/time-workloads"),
		workload("timer-fire", "A million timers of 1 to 10 ms, set and fired", 1_000_000, faster(3, "Node"), faster(1, "time")).against("time", "./peers/time-workloads"),
		workload("immediate-batch", "Immediates set 1,000 at a time", 1000, faster(3, "Node")),
		workload("immediate-chain", "One immediate a turn", 1000),
		workload("promise-then", "A step in a chain of 1,000 Then calls", 1000),
		workload("promise-await", "Await of a settled promise", 1000, withinTwice, oneAllocation),
		workload("file-stat", "Stat, 64 in flight", 64, faster(1.4, "Node")).withPoolApart(),
		workload("file-read", "Reading a 4 KiB file, 64 in flight", 64, faster(1.4, "Node")).withPoolApart(),
		workload("post", "Post from four goroutines", 1000, faster(2, "goja_nodejs")).against("goja_nodejs", "./peers/goja-workloads").without("Node").onBothCores(),
		workload("timer-fire", "Timers set and fired, as their number grows", 0).scaled("scale-timers", "timers", 10_000, 100_000, 1_000_000),
		workload("file-stat", "Stat, as the requests in flight grow", 0).scaled("scale-requests", "requests", 64, 640, 6400).withPoolApart(),
	}
}

// workload compares the functions of that name in peers/nodeish-workloads and
// peers/node/workloads.js.
func workload(name, title string, size int, targets ...target) benchmark {
	return benchmark{
		name: name, title: title, metrics: workloadMetrics, sizes: []int{size}, targets: targets,
		contenders: []contender{
			{name: "nodeish", prepare: goProgram("./peers/nodeish-workloads", name)},
			{name: "Node", prepare: nodeProgram("workloads", name)},
		},
		measure: selfTimed,
	}
}

func (b benchmark) against(name, pkg string) benchmark {
	b.contenders = append(b.contenders, contender{name: name, prepare: goProgram(pkg, b.name)})
	return b
}

func (b benchmark) without(name string) benchmark {
	b.contenders = slices.DeleteFunc(b.contenders, func(c contender) bool { return c.name == name })
	return b
}

func (b benchmark) scaled(name, sizeName string, sizes ...int) benchmark {
	b.name, b.sizeName, b.sizes, b.metrics = name, sizeName, sizes, b.metrics[:allocations]
	b.mostRounds = slowRounds
	return b
}

// onBothCores is for work that needs more threads than one.
func (b benchmark) onBothCores() benchmark {
	b.measure = func(h *harness, line []string, size int) ([]float64, error) {
		return h.timeItself(line, size, h.serverCore, h.loadCore)
	}
	return b
}

// withPoolApart gives the loop's thread one core, and all other threads the second.
// Left to the scheduler, their places change a contender's time as much as twofold.
func (b benchmark) withPoolApart() benchmark {
	b.measure = func(h *harness, line []string, size int) ([]float64, error) {
		cmd := h.workloadCommand(line, size, h.serverCore, h.loadCore)
		cmd.Env = append(os.Environ(), "GOMAXPROCS=2") // or Go would follow the core of one thread
		_, output, err := server.StartPiped(cmd)
		if err != nil {
			return nil, err
		}
		var loop int
		_, errLoop := fmt.Fscan(output, &loop)
		threads, errPlace := server.Threads(cmd.Process.Pid)
		for _, thread := range threads {
			core := h.loadCore
			if thread == loop {
				core = h.serverCore
			}
			errPlace = errors.Join(errPlace, pin(thread, core))
		}
		values, errValues := scanValues(output, len(workloadMetrics))
		return values, errors.Join(errLoop, errPlace, errValues, cmd.Wait())
	}
	return b
}

func selfTimed(h *harness, line []string, size int) ([]float64, error) {
	return h.timeItself(line, size, h.serverCore)
}

func (h *harness) timeItself(line []string, size int, cores ...int) ([]float64, error) {
	return printedValues(h.workloadCommand(line, size, cores...), len(workloadMetrics))
}

// workloadCommand is for a program that is given a size and a duration in milliseconds,
// checks its own work, and prints the values of workloadMetrics.
func (h *harness) workloadCommand(line []string, size int, cores ...int) *exec.Cmd {
	cmd := server.Pinned(cores, slices.Concat(line, []string{strconv.Itoa(size), fmt.Sprint(h.duration.Milliseconds())}))
	cmd.Dir = h.scratch
	return cmd
}

func printedValues(cmd *exec.Cmd, count int) ([]float64, error) {
	output, err := cmd.Output()
	if err != nil {
		return nil, err
	}
	return scanValues(bytes.NewReader(output), count)
}

func scanValues(text io.Reader, count int) (values []float64, err error) {
	values = make([]float64, count)
	for i := 0; i < count && err == nil; i++ {
		_, err = fmt.Fscan(text, &values[i])
	}
	return values, err
}
