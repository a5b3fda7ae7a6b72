//go:build linux

// Goja-workloads posts to goja_nodejs's event loop.
package main

import (
	"log"

	"github.com/dop251/goja"
	"github.com/dop251/goja_nodejs/eventloop"

	"github.com/uvgo-dev/uvgo/bench/internal/workload"
)

func main() {
	loop := eventloop.NewEventLoop()
	loop.Start()
	defer loop.Stop()
	workload.FromArgs().PostFromFour(func(f func()) func() {
		job := func(*goja.Runtime) { f() }
		return func() {
			if !loop.RunOnLoop(job) {
				log.Fatal("the loop refused a job")
			}
		}
	})
}
