// This program is an HTTP service that hashes passwords.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "`HOST:PORT` to listen on")
	debug := flag.Bool("debug", false, "record the line that makes each timer and socket")
	flag.Parse()
	log.SetFlags(0)

	options := []nodeish.Option{nodeish.WithBlockWarning(100*time.Millisecond, nil)}
	if *debug {
		options = append(options, nodeish.WithDebug())
	}
	if err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) { serve(rt, *addr) }, options...); err != nil {
		log.Fatal(err)
	}
}

func serve(rt *nodeish.Runtime, addr string) {
	server := newServer(rt)
	server.Listen(addr).OnSettled(func(_ nodeish.Void, err error) {
		if err != nil {
			rt.ReportUncaught(err) // Run returns it.
			return
		}
		fmt.Println("listening on", server.Addr())
	})

	heartbeat := rt.SetInterval(time.Minute, func() { log.Printf("the loop has been %.0f%% busy", 100*rt.Stats().Utilization) })

	interrupted, stopWatching := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	rt.OnContextDone(interrupted, func() {
		stopWatching() // A second signal now ends the process at once.
		heartbeat.Clear()
		shutDown(rt, server)
		reportStragglers(rt)
	})
}
