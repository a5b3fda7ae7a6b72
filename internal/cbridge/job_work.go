package cbridge

/*
#include <stdint.h>
*/
import "C"

import "runtime/cgo"

//export uvgoWork
func uvgoWork(function C.uintptr_t) { cgo.Handle(function).Value().(func())() }
