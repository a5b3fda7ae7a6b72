//go:build linux

// Time-workloads does the timer workloads with time.AfterFunc.
package main

import (
	"log"
	"sync"
	"time"

	"github.com/uvgo-dev/uvgo/bench/internal/workload"
)

var batches = map[string]func(size int){
	"timer-clear": func(size int) {
		for range size {
			time.AfterFunc(time.Second, func() { log.Fatal("a stopped timer fired") }).Stop()
		}
	},
	"timer-fire": func(size int) {
		var all sync.WaitGroup
		all.Add(size)
		f := all.Done
		for i := range size {
			time.AfterFunc(time.Duration(1+i%10)*time.Millisecond, f)
		}
		all.Wait()
	},
}

func main() {
	meter := workload.FromArgs()
	for more := true; more; more = meter.Another(meter.Size) {
		batches[meter.Name](meter.Size)
	}
}
