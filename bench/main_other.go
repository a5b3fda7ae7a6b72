//go:build !linux

// Bench measures uvgo beside its peers, on Linux.
package main

import "log"

func main() { log.Fatal("bench: the harness needs Linux, for epoll and for pinning to cores") }
