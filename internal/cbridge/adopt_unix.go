//go:build unix

package cbridge

/*
#include <fcntl.h>

static int status_flags(int fd) { return fcntl(fd, F_GETFL); }
*/
import "C"

// StatusFlags is fcntl's F_GETFL, which package syscall lacks on some systems.
func (d Descriptor) StatusFlags() int { return int(C.status_flags(C.int(d))) }
