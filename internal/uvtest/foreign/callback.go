package foreign

// #include <stdint.h>
import "C"

import "runtime/cgo"

//export foreignCallBack
func foreignCallBack(callback C.uintptr_t) { cgo.Handle(callback).Value().(func())() }
