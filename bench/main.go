//go:build linux

// Bench measures uvgo beside its peers. Run it through ./build.sh bench.
//
//	bench [NAME...] [-runs N] [-rounds N] [-duration D] [-only A,B] [-docs] [-baseline DIR]
//
// A NAME selects the benchmarks that begin with it. Contenders take turns, each
// in a new process on one core, with the load on another. The whole selection is
// run twice, and a target is met only if it holds in each run.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"
)

const performancePage = "../docs/performance.md"

func benchmarks() []benchmark {
	return slices.Concat(tcpBenchmarks(), httpBenchmarks(), tlsBenchmarks(), webSocketBenchmarks(), memoryBenchmarks(), exampleBenchmarks(),
		workloadBenchmarks(), javaScriptBenchmarks(), lessons())
}

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(args []string) (err error) {
	h := &harness{checkout: ".."}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	runs := flags.Int("runs", 2, "separate passes over the benchmarks, each of which is judged alone")
	flags.IntVar(&h.rounds, "rounds", 15, "turns that each contender takes in a run; slow or steady benchmarks take fewer")
	flags.DurationVar(&h.duration, "duration", 500*time.Millisecond, "time for which a contender is measured in each round")
	flags.Func("only", "run only these `contenders`, separated by commas", func(list string) error {
		h.only = strings.Split(list, ",")
		return nil
	})
	docs := flags.Bool("docs", false, "put the results and their charts in docs/performance.md")
	baseline := flags.String("baseline", "", "compare uvgo with itself as it is in the checkout at this absolute `path`, and run no peer")
	var names []string
	for len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		names, args = append(names, args[0]), args[1:]
	}
	if err := flags.Parse(args); err != nil {
		return err
	}
	switch {
	case h.rounds < 1 || *runs < 1:
		return errors.New("-runs and -rounds must be at least 1")
	case h.duration <= 0:
		return errors.New("-duration must be positive")
	case *docs && (h.only != nil || *runs < 2 || h.rounds < 5):
		return errors.New("-docs needs every contender, and at least 2 runs of 5 rounds")
	case *baseline != "" && (*docs || h.only != nil):
		return errors.New("-baseline goes with neither -docs nor -only")
	}
	selected, err := selectBenchmarks(append(names, flags.Args()...), h.only)
	if err != nil {
		return err
	}
	if *baseline != "" {
		if selected, err = besideBaseline(selected, *baseline); err != nil {
			return err
		}
	}
	if err := errors.Join(h.chooseCores(), raiseDescriptorLimit()); err != nil {
		return err
	}
	if h.scratch, err = os.MkdirTemp("", "uvgo-bench"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(h.scratch)) }()
	results, err := h.runAll(os.Stdout, selected, *runs, *baseline != "")
	fmt.Print("## Targets\n\n")
	for _, each := range results {
		fmt.Print(verdicts(each))
		if *docs {
			err = errors.Join(err, pooled(each).publish(performancePage))
		}
	}
	return err
}

// runAll makes so many passes over the benchmarks, prints each table as it comes, and
// returns the runs of each benchmark. One that fails is dropped, and the others go on.
func (h *harness) runAll(out io.Writer, selected []benchmark, runs int, skipMissing bool) (results [][]result, failures error) {
	results = make([][]result, len(selected))
	for run := range runs {
		for i, b := range selected {
			if len(results[i]) < run {
				continue
			}
			start := time.Now()
			r, err := h.run(b)
			fmt.Fprintf(out, "### %s, run %d of %d, in %.0f s: %s\n\n", b.name, run+1, runs, time.Since(start).Seconds(), b.title)
			if err == nil {
				results[i] = append(results[i], r)
				fmt.Fprintln(out, r.markdown())
				continue
			}
			fmt.Fprintf(out, "Not measured: %v\n\n", err)
			if !skipMissing || !errors.Is(err, errNoProgram) {
				failures = errors.Join(failures, fmt.Errorf("%s: %w", b.name, err))
			}
		}
	}
	return slices.DeleteFunc(results, func(each []result) bool { return len(each) < runs }), failures
}

func selectBenchmarks(names, contenders []string) ([]benchmark, error) {
	all := benchmarks()
	var selected []benchmark
	var known []string
	for _, b := range all {
		known = append(known, b.name)
	}
	if len(names) == 0 {
		selected = all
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
	selected = slices.DeleteFunc(selected, func(b benchmark) bool {
		return contenders != nil && !slices.ContainsFunc(b.contenders, func(c contender) bool { return slices.Contains(contenders, c.name) })
	})
	if len(selected) == 0 {
		return nil, fmt.Errorf("no such contender takes part: %s", strings.Join(contenders, ", "))
	}
	return selected, nil
}

// raiseDescriptorLimit is for the contenders: they inherit only a limit that
// was set explicitly, not the one that Go gives itself.
func raiseDescriptorLimit() error {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		return err
	}
	limit.Cur = limit.Max
	return syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)
}
