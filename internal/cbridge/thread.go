package cbridge

/*
#cgo nocallback uvgo_thread_token
#include "thread.h"
*/
import "C"

import "unsafe"

// ThreadToken returns an address that belongs to the calling thread alone, for
// the life of the process.
func ThreadToken() unsafe.Pointer { return C.uvgo_thread_token() }
