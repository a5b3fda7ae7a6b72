//go:build unix

package uv_test

import "syscall"

// childSignal is one that arrives without anybody sending it.
const childSignal = syscall.SIGCHLD

// A child that exits at once, and one that runs until its input ends.
var briefCommand, filterCommand = []string{"echo", "hello"}, []string{"cat"}
