package cbridge

/*
#include "work.h"
*/
import "C"

import "runtime/cgo"

// expectWork precedes the submission of an [OpWork]. One goroutine takes the work
// of all loops, and lives only while some has yet to begin.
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
