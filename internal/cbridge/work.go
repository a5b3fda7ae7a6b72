package cbridge

/*
#include "work.h"
*/
import "C"

import "runtime/cgo"

// expectWork must be called before an [OpWork] is submitted. It makes sure that a
// goroutine is there to take the work from the pool thread. One such goroutine serves
// all loops, and ends when no submitted work is left to begin.
func expectWork() {
	if C.uvgo_work_expect() != 0 {
		go takeWork()
	}
}

func takeWork() {
	for work := C.uvgo_work_next(); work != nil; work = C.uvgo_work_next() {
		go func() {
			defer C.uvgo_work_finish(work)
			cgo.Handle(work.function).Value().(func())()
		}()
	}
}
