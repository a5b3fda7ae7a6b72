//go:build unix

// Curl downloads all of its URLs at once with libcurl, and prints the SHA-256 and
// size of each as it finishes. An interrupt or the timeout cancels those that are left.
//
//	curl [-timeout DURATION] URL...
//
// It shows how to use a C library that does its own I/O and asks its host to wait:
// watch its sockets with [uv.NewPollFD], and keep a timer for it.
package main

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"

	"github.com/uvgo-dev/uvgo/nodeish"
)

func main() {
	timeout := flag.Duration("timeout", 0, "how long all downloads may take; 0 means no limit")
	flag.Parse()
	log.SetFlags(0)
	log.SetPrefix("curl: ")
	if flag.NArg() == 0 {
		log.Fatal("usage: curl [-timeout DURATION] URL...")
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if *timeout > 0 {
		ctx, stop = context.WithTimeout(ctx, *timeout)
		defer stop()
	}

	failed := 0
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		client, err := NewClient(rt)
		if err != nil {
			rt.ReportUncaught(err)
			return
		}
		rt.RunWith(ctx, func() {
			for _, url := range flag.Args() {
				hash := sha256.New()
				client.Get(url, hash).OnSettled(func(size int64, err error) {
					if err != nil {
						failed++
						log.Printf("%s: %v", url, err)
						return
					}
					fmt.Printf("%x %d %s\n", hash.Sum(nil), size, url)
				})
			}
		})
	})
	if err != nil {
		log.Fatal(err)
	}
	if failed > 0 {
		log.Fatalf("%d of %d downloads failed", failed, flag.NArg())
	}
}
