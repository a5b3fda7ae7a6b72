//go:build linux

// Package workload times batches of operations inside a contender, as
// peers/node/workloads.js does in JavaScript.
package workload

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

const warmUp = 200 * time.Millisecond

// A Meter counts the batches of one workload.
type Meter struct {
	Name string
	// Size is what the workload is asked for, usually the operations in a batch.
	Size int

	duration    time.Duration
	warm        bool
	operations  int
	start       time.Time
	cpu         time.Duration
	allocations uint64
}

// FromArgs reads NAME SIZE MILLISECONDS from the command line, and starts to warm up.
func FromArgs() *Meter {
	m := &Meter{start: time.Now()}
	if len(os.Args) != 4 {
		log.Fatal("usage: NAME SIZE MILLISECONDS")
	}
	if _, err := fmt.Sscan(os.Args[1]+" "+os.Args[2]+" "+os.Args[3], &m.Name, &m.Size, &m.duration); err != nil {
		log.Fatal(err)
	}
	m.duration *= time.Millisecond
	return m
}

// Another follows a batch of operations, and reports whether another is wanted.
// After the last it prints what one operation cost.
func (m *Meter) Another(operations int) bool {
	m.operations += operations
	elapsed := time.Since(m.start)
	switch {
	case !m.warm && elapsed >= warmUp:
		m.warm, m.operations = true, 0
		m.allocations, m.cpu, m.start = allocations(), cpuTime(), time.Now()
	case m.warm && elapsed >= m.duration:
		n := float64(m.operations)
		fmt.Println(float64(elapsed)/n, float64(cpuTime()-m.cpu)/n, float64(allocations()-m.allocations)/n)
		return false
	}
	return true
}

// Check ends the program if the work has not been done.
func Check(what string, got, want int) {
	if got != want {
		log.Fatalf("%s: got %d, want %d", what, got, want)
	}
}

// PostFromFour has four goroutines each post Size functions to a loop, batch after
// batch, and wait until they have run.
func (m *Meter) PostFromFour(poster func(f func()) (post func())) {
	const goroutines = 4
	ran := 0
	for more := true; more; more = m.Another(goroutines * m.Size) {
		ran = 0
		var all sync.WaitGroup
		all.Add(1)
		post := poster(func() {
			if ran++; ran == goroutines*m.Size {
				all.Done()
			}
		})
		for range goroutines {
			all.Go(func() {
				for range m.Size {
					post()
				}
			})
		}
		all.Wait()
	}
}

func allocations() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.Mallocs
}

func cpuTime() time.Duration {
	var now unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now); err != nil {
		log.Fatal(err)
	}
	return time.Duration(now.Nano())
}
