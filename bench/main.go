//go:build linux

// Bench measures uvgo beside its peers. Run it through ./build.sh bench.
//
//	bench [NAME...] [-rounds N] [-duration D] [-only A,B]
//
// A NAME selects the benchmarks that begin with it. Contenders take turns, each
// in a new process on one core, with the load on another.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// A benchmark is one job that several contenders do.
type benchmark struct {
	name, title string
	// metrics describes the values that measure returns. The first is the one
	// that contenders are compared by.
	metrics    []metric
	contenders []contender
	measure    func(h *harness, line []string) ([]float64, error)
}

type metric struct{ name, format string }

// A contender is a program, which prepare builds and returns the command for.
type contender struct {
	name    string
	prepare func(*harness) ([]string, error)
}

type harness struct {
	rounds               int
	duration             time.Duration
	only                 []string
	serverCore, loadCore int
	scratch              string
}

func benchmarks() []benchmark {
	return []benchmark{echoBenchmark(128)}
}

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(args []string) (err error) {
	h := &harness{}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	flags.IntVar(&h.rounds, "rounds", 9, "turns that each contender takes")
	flags.DurationVar(&h.duration, "duration", time.Second, "length of a turn")
	flags.Func("only", "run only these `contenders`, separated by commas", func(list string) error {
		h.only = strings.Split(list, ",")
		return nil
	})
	var names []string
	for len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		names, args = append(names, args[0]), args[1:]
	}
	if err := flags.Parse(args); err != nil {
		return err
	}
	if h.rounds < 1 {
		return errors.New("-rounds must be at least 1")
	}
	selected, err := selectBenchmarks(append(names, flags.Args()...))
	if err != nil {
		return err
	}
	if err := h.chooseCores(); err != nil {
		return err
	}
	if h.scratch, err = os.MkdirTemp("", "uvgo-bench"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(h.scratch)) }()
	for _, b := range selected {
		rows, err := h.run(b)
		if err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
		fmt.Println(table(b, rows))
	}
	return nil
}

func selectBenchmarks(names []string) ([]benchmark, error) {
	all := benchmarks()
	if len(names) == 0 {
		return all, nil
	}
	var selected []benchmark
	var known []string
	for _, b := range all {
		known = append(known, b.name)
	}
	for _, name := range names {
		before := len(selected)
		for _, b := range all {
			if strings.HasPrefix(b.name, name) {
				selected = append(selected, b)
			}
		}
		if len(selected) == before {
			return nil, fmt.Errorf("no benchmark is named %q; there are: %s", name, strings.Join(known, ", "))
		}
	}
	return selected, nil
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
func (h *harness) run(b benchmark) ([]row, error) {
	var rows []row
	var lines [][]string
	for _, c := range b.contenders {
		if h.only != nil && !slices.Contains(h.only, c.name) {
			continue
		}
		line, err := c.prepare(h)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.name, err)
		}
		rows, lines = append(rows, row{contender: c.name}), append(lines, line)
	}
	if len(rows) == 0 {
		return nil, errors.New("-only names none of its contenders")
	}
	for round := range h.rounds {
		for turn := range rows {
			i := (round + turn) % len(rows)
			values, err := h.onLoadCore(func() ([]float64, error) { return b.measure(h, lines[i]) })
			if err != nil {
				return nil, fmt.Errorf("%s: %w", rows[i].contender, err)
			}
			rows[i].rounds = append(rows[i].rounds, values)
		}
	}
	return rows, nil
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
