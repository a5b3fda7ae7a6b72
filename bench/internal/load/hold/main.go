//go:build linux

// Hold keeps idle WebSocket connections open for the harness, which has too few
// descriptors to hold them all. It prints a line once each has echoed a message. When
// its input ends it has each echo another, and fails if any has been lost.
//
//	hold SOURCE ADDR COUNT
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net/netip"
	"os"
	"strconv"
	"time"

	"github.com/uvgo-dev/uvgo/bench/internal/load"
)

// longestSilence is within the minute after which the server drops an idle client.
const longestSilence = 40 * time.Second

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: hold SOURCE ADDR COUNT")
	}
	if err := hold(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err)
	}
}

func hold(sourceText, addrText, countText string) error {
	source, errSource := netip.ParseAddr(sourceText)
	addr, errAddr := netip.ParseAddrPort(addrText)
	count, errCount := strconv.Atoi(countText)
	if err := errors.Join(errSource, errAddr, errCount); err != nil {
		return err
	}
	clients, err := load.DialFrom(source, addr, count, load.NewWebSocketEcho)
	if err != nil {
		return err
	}
	defer clients.Close()
	if _, err := clients.Run(0); err != nil {
		return err
	}
	fmt.Println("holding")
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_, _ = io.Copy(io.Discard, os.Stdin) // a failure ends the input too
	}()
	for more := true; more && err == nil; _, err = clients.Run(0) {
		select {
		case <-ended:
			more = false
		case <-time.After(longestSilence):
		}
	}
	return err
}
