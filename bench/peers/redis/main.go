//go:build linux

// Redis becomes a redis-server that saves nothing.
//
//	redis SCRATCH ADDR
package main

import (
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"syscall"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: redis SCRATCH ADDR")
	}
	log.Fatal(run(os.Args[1], os.Args[2]))
}

func run(scratch, addr string) error {
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return err
	}
	program, err := exec.LookPath("redis-server")
	if err != nil {
		return err
	}
	fmt.Println("listening on", addr) // or soon will be
	return syscall.Exec(program, []string{
		"redis-server", "--bind", host, "--port", port, "--save", "", "--appendonly", "no", "--dir", scratch, "--logfile", "redis.log",
	}, os.Environ())
}
