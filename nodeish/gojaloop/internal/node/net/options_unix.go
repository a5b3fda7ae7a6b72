//go:build unix

package net

import "syscall"

type socket = int

const trafficClass = syscall.IPV6_TCLASS
