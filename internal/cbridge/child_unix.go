//go:build unix

package cbridge

/*
#include "child.h"
*/
import "C"

import (
	"runtime"
	"slices"
	"syscall"
)

// NoDescriptor gives a child the null device as descriptor 0 to 2, and nothing as any other.
const NoDescriptor = ^Descriptor(0)

// StartChild runs the first of paths that can be run, and returns its process id
// or an error code. It does not copy the address space, and o.File is not used.
// The child gets duplicates of stdio.
func StartChild(o *SpawnOptions, paths []string, stdio []Descriptor) int {
	var pins runtime.Pinner
	defer pins.Unpin()
	fds := slices.Repeat([]C.int{-1}, max(len(stdio), 3))
	for i, d := range stdio {
		fds[i] = C.int(d)
	}
	withSpareSlot := *o
	withSpareSlot.Args = append([]string{""}, o.Args...)
	options := withSpareSlot.native(&pins, len(fds))

	// Without the lock, the child could inherit a descriptor that another goroutine is
	// making for a different child.
	syscall.ForkLock.Lock()
	defer syscall.ForkLock.Unlock()
	return int(C.uvgo_start_child(options, pinList(&pins, paths), &fds[0]))
}

// SIGCHLDIsIgnored reports whether the system discards the status of every child.
func SIGCHLDIsIgnored() bool { return C.uvgo_sigchld_is_ignored() != 0 }
