package uv

import (
	"sync"
	"syscall"
)

// reservedDescriptors takes half a megabyte of the kernel's memory.
const reservedDescriptors = 1 << 16

// growDescriptorTable has Linux enlarge the process's table of descriptors in advance, on
// another thread. Left alone, the table doubles each time it is full, and the accept that
// causes this blocks for 10 ms or more, and the whole loop with it.
var growDescriptorTable = sync.OnceFunc(func() {
	go func() {
		var limit syscall.Rlimit
		if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) == nil {
			// Linux makes room for the copy before it finds that there is nothing to copy,
			// so this opens and closes no descriptor.
			_ = syscall.Dup3(-1, int(min(limit.Cur, reservedDescriptors))-1, 0)
		}
	}()
})
