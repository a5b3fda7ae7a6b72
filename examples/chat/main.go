// Chat is one room for terminals and browsers, written with Await. Each visitor is one
// async function; all of them run on one thread, so the room needs no lock. Join with
// "nc HOST PORT", or open the web page whose address it prints.
//
//	chat [-addr HOST:PORT] [-http HOST:PORT]
//
// A visitor is dropped for a line of 4 KiB or more, and for falling more than
// 1 MiB behind in reading.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net/netip"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
)

const usualWebPort = 7080

func main() {
	addr := flag.String("addr", "127.0.0.1:7000", "`HOST:PORT` to listen on for terminals")
	webAddr := flag.String("http", "", "`HOST:PORT` of the web page (default: the host of -addr, and port 7080 or else a free one)")
	flag.Parse()
	log.SetFlags(0)
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		nodeish.Spawn(rt, func() error { return serve(rt, *addr, *webAddr) }).OnSettled(func(_ nodeish.Void, err error) {
			if err != nil {
				log.Fatal("chat: ", err)
			}
		})
	})
	if err != nil {
		log.Fatal("chat: ", err)
	}
}

func serve(rt *nodeish.Runtime, addr, webAddr string) error {
	visitors := room{}
	lines, web := newLineServer(rt, visitors), newWebServer(rt, visitors)
	if _, err := lines.Listen(addr).Await(); err != nil {
		return err
	}
	if err := listenForBrowsers(web, webAddr, lines.Addr().Addr()); err != nil {
		return err
	}
	fmt.Printf("listening on %s\nthe web page is at http://%s/\n", lines.Addr(), web.Addr())
	return nil
}

// listenForBrowsers prefers the same port each time, so that an open page finds a server
// that has been restarted.
func listenForBrowsers(web *nodehttp.Server, addr string, host netip.Addr) (err error) {
	if addr != "" {
		_, err = web.Listen(addr).Await()
	} else if _, err = web.Listen(netip.AddrPortFrom(host, usualWebPort).String()).Await(); err != nil {
		_, err = web.Listen(netip.AddrPortFrom(host, 0).String()).Await()
	}
	return err
}
