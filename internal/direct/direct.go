// Package direct makes the system calls of the hottest paths, none of which waits,
// without a crossing into C. After a system call the processor mispredicts the
// return from each frame that was live across it, so a call here adds just one.
//
// Each function returns a count, or an errno negated as libuv does on Linux.
package direct
