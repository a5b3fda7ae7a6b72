// Package direct makes the system calls that read and write TCP sockets from Go, without
// going through C. None of them blocks. After a system call the processor mispredicts
// the return from each stack frame that was live across it, so these functions add only
// one frame.
//
// Each function returns a count, or an errno negated as libuv does on Linux.
package direct
