// Net-echo is an echo server on package net.
package main

import (
	"log"
	"net"

	"github.com/uvgo-dev/uvgo/bench/internal/connecho"
)

func main() { log.Fatal(connecho.Serve(net.Listen)) }
