//go:build linux

package main

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// A benchmark is one job that several contenders do.
type benchmark struct {
	name, title string
	// metrics describes the values that measure returns. The first is the one
	// that contenders are compared by.
	metrics []metric
	// sizes are given to measure in turn. If there are several, sizeName says
	// what they count.
	sizes      []int
	sizeName   string
	contenders []contender
	targets    []target
	measure    measurer
}

// A measurer runs a contender's command line once.
type measurer func(h *harness, line []string, size int) ([]float64, error)

type metric struct {
	name     string
	decimals int
}

// A contender is a program, which prepare builds and returns the command for.
type contender struct {
	name    string
	prepare preparer
	// largest, unless it is zero, caps the sizes that it is given.
	largest int
}

type preparer func(*harness) ([]string, error)

type harness struct {
	rounds               int
	duration             time.Duration
	only                 []string
	serverCore, loadCore int
	scratch              string
}

func (h *harness) chooseCores() error {
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return err
	}
	var cores []int
	for core := 0; len(cores) < allowed.Count(); core++ {
		if allowed.IsSet(core) {
			cores = append(cores, core)
		}
	}
	if len(cores) < 2 {
		return errors.New("two cores are needed, one for the server and one for the load")
	}
	h.serverCore, h.loadCore = cores[0], cores[len(cores)-1]
	return nil
}

// run gives each contender its turns. Each round starts with another contender,
// so that neither drift nor position favours one.
func (h *harness) run(b benchmark) (result, error) {
	r := result{benchmark: b}
	var lines [][]string
	for _, c := range b.contenders {
		if h.only != nil && !slices.Contains(h.only, c.name) {
			continue
		}
		line, err := c.prepare(h)
		if err != nil {
			return r, fmt.Errorf("%s: %w", c.name, err)
		}
		for _, size := range b.sizes {
			if c.largest == 0 || size <= c.largest {
				r.rows, lines = append(r.rows, row{contender: c.name, size: size}), append(lines, line)
			}
		}
	}
	for round := range h.rounds {
		for turn := range r.rows {
			i := (round + turn) % len(r.rows)
			row := &r.rows[i]
			values, err := h.onLoadCore(func() ([]float64, error) { return b.measure(h, lines[i], row.size) })
			if err != nil {
				return r, fmt.Errorf("%s: %w", row.contender, err)
			}
			row.rounds = append(row.rounds, values)
		}
	}
	return r, nil
}

// onLoadCore runs measure on a pinned thread, which ends with its goroutine.
func (h *harness) onLoadCore(measure func() ([]float64, error)) (values []float64, err error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		var core unix.CPUSet
		core.Set(h.loadCore)
		if err = unix.SchedSetaffinity(0, &core); err == nil {
			values, err = measure()
		}
	}()
	<-done
	return values, err
}
