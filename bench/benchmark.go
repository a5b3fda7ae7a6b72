//go:build linux

package main

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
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
	sizes    []int
	sizeName string
	// contenders begins with uvgo's, which is compared with each of the others.
	contenders []contender
	targets    []target
	measure    measurer
	// mostRounds, unless it is zero, caps the rounds of a benchmark that is slow or steady.
	mostRounds int
	// together has a round's servers run side by side and take the load in turns,
	// so that a slow spell of the machine falls on all alike.
	together bool
}

// A measurer runs a contender's command line once.
type measurer func(h *harness, line []string, size int) ([]float64, error)

type metric struct {
	name     string
	decimals int
	// published puts a metric in the page's table, where the first always is.
	published bool
}

// A contender is a program, which prepare builds and returns the command for.
type contender struct {
	name    string
	prepare preparer
	// largest, unless it is zero, caps the sizes that it is given.
	largest int
	// beside, if it is set, marks a further contender of uvgo's, and names the one
	// that it is compared with.
	beside string
}

// against marks c as a further contender of uvgo's, which is compared with other.
func (c contender) against(other string) contender {
	c.beside = other
	return c
}

type preparer func(*harness) ([]string, error)

type harness struct {
	rounds               int
	duration             time.Duration
	only                 []string
	serverCore, loadCore int
	scratch              string
	checkout             string // where Go programs are built from
	// giveWay lets the round's other servers have a turn. It is nil unless they
	// run together.
	giveWay func()
	// warmUp is how long the server of this turn gets a load that is not measured.
	warmUp time.Duration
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
	for round := range min(h.rounds, cmp.Or(b.mostRounds, h.rounds)) {
		var turns []turn
		for place := range r.rows {
			i := (round + place) % len(r.rows)
			turns = append(turns, func(h *harness) error {
				row := &r.rows[i]
				if lines[i][0] == node() {
					h.warmUp = compilerWarmUp
				}
				values, err := b.measure(h, lines[i], row.size)
				if err != nil {
					return fmt.Errorf("%s: %w", row.contender, err)
				}
				row.rounds = append(row.rounds, values)
				return nil
			})
		}
		if err := h.onLoadCore(func() error { return h.play(turns, b.together) }); err != nil {
			return r, err
		}
	}
	return r, nil
}

// A turn is one contender's part in a round.
type turn func(*harness) error

// play runs the turns one after another, or together as coroutines.
func (h *harness) play(turns []turn, together bool) (err error) {
	var playing []func() (struct{}, bool)
	for _, t := range turns {
		resume, _ := iter.Pull(func(yield func(struct{}) bool) { // each is run to its end
			own := *h
			if together {
				own.giveWay = func() { yield(struct{}{}) }
			}
			failure := t(&own)
			err = errors.Join(err, failure)
		})
		playing = append(playing, resume)
	}
	for len(playing) > 0 {
		resume := playing[0]
		playing = playing[1:]
		if _, more := resume(); more {
			playing = append(playing, resume)
		}
	}
	return err
}

// onLoadCore runs f on a pinned thread, which ends with its goroutine.
func (h *harness) onLoadCore(f func() error) error {
	done := make(chan error)
	go func() {
		runtime.LockOSThread()
		err := pin(0, h.loadCore)
		if err == nil {
			err = f()
		}
		done <- err
	}()
	return <-done
}

// pin ties a thread to a core. Thread 0 is the caller's.
func pin(thread, core int) error {
	var set unix.CPUSet
	set.Set(core)
	return unix.SchedSetaffinity(thread, &set)
}
