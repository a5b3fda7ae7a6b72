//go:build linux

// Js-runtimes starts so many idle JavaScript runtimes, and prints the kilobytes of resident
// memory and of live heap that each adds to the first.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

func main() {
	count, err := strconv.Atoi(os.Args[len(os.Args)-1])
	if err != nil {
		log.Fatal(err)
	}
	startRuntime() // which compiles what all of them share
	resident, heap := memory()
	for range count {
		startRuntime()
	}
	residentAfter, heapAfter := memory()
	fmt.Println((residentAfter-resident)/1e3/float64(count), (heapAfter-heap)/1e3/float64(count))
}

func startRuntime() {
	loaded := make(chan struct{})
	go func() {
		log.Fatal("a runtime ended: ", nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
			gojaloop.New(rt, gojaloop.Config{}).RunScript("idle.js", "require('fs'); require('events'); require('stream'); setInterval(() => {}, 1e6)")
			close(loaded)
		}))
	}()
	<-loaded
}

func memory() (resident, heap float64) {
	debug.FreeOSMemory()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	pages, err := os.ReadFile("/proc/self/statm")
	if err == nil {
		_, err = fmt.Sscan(string(pages), new(int), &resident)
	}
	if err != nil {
		log.Fatal(err)
	}
	return resident * float64(os.Getpagesize()), float64(stats.HeapAlloc)
}
