//go:build linux

// Nodeish-workloads is peers/node/workloads.js in Go, on package nodeish.
package main

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"log"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/uvgo-dev/uvgo/bench/internal/workload"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
)

// A batch does its operations and then calls done with their number.
type batch func(rt *nodeish.Runtime, size int, done func(operations int))

var batches = map[string]batch{
	"tick-chain": func(rt *nodeish.Runtime, size int, done func(int)) {
		left := size
		var step func()
		step = func() {
			if left--; left > 0 {
				rt.NextTick(step)
			} else {
				done(size)
			}
		}
		rt.NextTick(step)
	},
	"tick-batch": func(rt *nodeish.Runtime, size int, done func(int)) {
		f := countTo(size, done)
		for range size {
			rt.NextTick(f)
		}
	},
	"microtask-chain": func(rt *nodeish.Runtime, size int, done func(int)) {
		left := size
		var step func()
		step = func() {
			if left--; left > 0 {
				rt.QueueMicrotask(step)
			} else {
				done(size)
			}
		}
		rt.QueueMicrotask(step)
	},
	"microtask-batch": func(rt *nodeish.Runtime, size int, done func(int)) {
		f := countTo(size, done)
		for range size {
			rt.QueueMicrotask(f)
		}
	},
	"immediate-chain": func(rt *nodeish.Runtime, size int, done func(int)) {
		left := size
		var step func()
		step = func() {
			if left--; left > 0 {
				rt.SetImmediate(step)
			} else {
				done(size)
			}
		}
		rt.SetImmediate(step)
	},
	"immediate-batch": func(rt *nodeish.Runtime, size int, done func(int)) {
		f := countTo(size, done)
		for range size {
			rt.SetImmediate(f)
		}
	},
	"timer-clear": func(rt *nodeish.Runtime, size int, done func(int)) {
		for range size {
			rt.SetTimeout(10*time.Millisecond, func() { log.Fatal("a cleared timer fired") }).Clear()
		}
		done(size)
	},
	"timer-fire": func(rt *nodeish.Runtime, size int, done func(int)) {
		f := countTo(size, done)
		for i := range size {
			rt.SetTimeout(time.Duration(1+i%10)*time.Millisecond, f)
		}
	},
	"promise-then": func(rt *nodeish.Runtime, size int, done func(int)) {
		p := nodeish.Resolved(rt, 0)
		for range size {
			p = nodeish.Then(p, func(n int) (int, error) { return n + 1, nil })
		}
		p.OnSettled(func(n int, _ error) {
			workload.Check("steps", n, size)
			done(size)
		})
	},
	"promise-await": func(rt *nodeish.Runtime, size int, done func(int)) {
		one := nodeish.Resolved(rt, 1)
		nodeish.Spawn(rt, func() error {
			sum := 0
			for range size {
				n, _ := one.Await()
				sum += n
			}
			workload.Check("sum", sum, size)
			done(size)
			return nil
		})
	},
	"file-stat": func(rt *nodeish.Runtime, size int, done func(int)) {
		inFlight(size, done, func() *nodeish.Promise[fs.FileInfo] { return nodefs.Stat(rt, sample) },
			func(info fs.FileInfo) bool { return info.Size() == int64(len(content)) })
	},
	"file-read": func(rt *nodeish.Runtime, size int, done func(int)) {
		inFlight(size, done, func() *nodeish.Promise[[]byte] { return nodefs.ReadFile(rt, sample) },
			func(data []byte) bool { return bytes.Equal(data, content) })
	},
}

const sample = "sample.bin"

var content = bytes.Repeat([]byte("x"), 4096)

func countTo(size int, done func(int)) func() {
	left := size
	return func() {
		if left--; left == 0 {
			done(size)
		}
	}
}

// inFlight keeps size requests going until 20,000 have been made.
func inFlight[T any](size int, done func(int), start func() *nodeish.Promise[T], right func(T) bool) {
	const total = 20_000
	started, finish := size, countTo(total, done)
	var settled func(T, error)
	settled = func(value T, err error) {
		if err != nil || !right(value) {
			log.Fatal("wrong result: ", err)
		}
		if started < total {
			started++
			start().OnSettled(settled)
		}
		finish()
	}
	for range size {
		start().OnSettled(settled)
	}
}

func main() {
	meter := workload.FromArgs()
	if err := os.WriteFile(sample, content, 0o644); err != nil {
		log.Fatal(err)
	}
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		if meter.Name == "post" {
			post(rt, meter)
			return
		}
		var next func()
		done := func(operations int) {
			if meter.Another(operations) {
				rt.SetImmediate(next)
			}
		}
		run := batches[meter.Name]
		next = func() { run(rt, meter.Size, done) }
		if !strings.HasPrefix(meter.Name, "file-") {
			next()
			return
		}
		// Once a request has started the pool, the harness is told which thread runs the loop.
		nodefs.Stat(rt, sample).OnSettled(func(fs.FileInfo, error) {
			fmt.Println(syscall.Gettid())
			next()
		})
	})
	if err != nil {
		log.Fatal(err)
	}
}

func post(rt *nodeish.Runtime, meter *workload.Meter) {
	release := rt.Hold()
	go func() {
		defer release()
		meter.PostFromFour(func(f func()) func() {
			return func() {
				if err := rt.Post(f); err != nil {
					log.Fatal(err)
				}
			}
		})
	}()
}
