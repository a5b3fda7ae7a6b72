package cbridge

/*
#cgo nocallback uvgo_check_free_fds
#include "descriptors.h"
*/
import "C"

// ResolverDescriptors is how many a look-up may need: a socket for each name server.
const ResolverDescriptors = 3

// CheckFreeDescriptors fails with EMFILE or ENFILE unless count more descriptors
// could be opened just now. On Windows it never fails.
func CheckFreeDescriptors(count int) int { return int(C.uvgo_check_free_fds(C.int(count))) }

// MakeSharedDescriptors has libuv open the pipe that all loops share, if there is
// room. Otherwise the first loop opens it, and libuv aborts if that fails.
func MakeSharedDescriptors() { C.uvgo_make_shared_fds() }
