package uv_test

import "syscall"

// childSignal stands in for SIGCHLD, which Windows lacks.
const childSignal = syscall.SIGHUP

// A child that exits at once, and one that runs until its input ends.
var briefCommand, filterCommand = []string{"cmd", "/c", "exit"}, []string{"cmd"}
