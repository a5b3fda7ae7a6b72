//go:build unix

package cbridge

/*
#include <fcntl.h>

static int status_flags(int fd) { return fcntl(fd, F_GETFL); }

static int share_flags(int a, int b) {
  int flags = fcntl(a, F_GETFL);
  if (flags != fcntl(b, F_GETFL) || fcntl(a, F_SETFL, flags ^ O_APPEND) == -1) return 0;
  int shared = fcntl(b, F_GETFL) != flags;
  fcntl(a, F_SETFL, flags);
  return shared;
}
*/
import "C"

// StatusFlags is fcntl's F_GETFL, which package syscall lacks on some systems.
func (d Descriptor) StatusFlags() int { return int(C.status_flags(C.int(d))) }

// SharesFlags reports whether two terminals' descriptors are duplicates. To find
// out it briefly toggles O_APPEND, which a terminal ignores.
func (d Descriptor) SharesFlags(other Descriptor) bool {
	return C.share_flags(C.int(d), C.int(other)) != 0
}
