package net

import "syscall"

type socket = syscall.Handle

// trafficClass is IPV6_TCLASS, which package syscall lacks here.
const trafficClass = 39
