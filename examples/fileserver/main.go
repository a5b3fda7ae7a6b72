// Fileserver serves a directory over HTTP, with content types, ranges, conditional
// requests and listings. It holds one chunk for each connection, however large the
// file or slow the client, and refuses a path that leaves the directory, also by a
// symbolic link.
//
//	fileserver [-addr HOST:PORT] [-dir DIR] [-send-timeout DURATION]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"mime"
	"os"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:8000", "`HOST:PORT` to listen on")
	dir := flag.String("dir", ".", "`DIR` to serve")
	sendTimeout := flag.Duration("send-timeout", 30*time.Second, "drop a client that has stopped reading for this `DURATION`")
	flag.Parse()
	log.SetFlags(0)
	log.SetPrefix("fileserver: ")
	root, err := os.OpenRoot(*dir)
	if err != nil {
		log.Fatal(err)
	}
	// The first call reads the system's table of content types, and is never repeated if
	// that fails. So make it now, while descriptors are free.
	mime.TypeByExtension(".txt")
	err = nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		options := nodehttp.ServerOptions{SendTimeout: *sendTimeout}
		options.Net.AllowHalfOpen = true // for clients such as nc, which end their side first
		d := &directory{rt: rt, root: root, recent: recent{rt, map[string]*file{}}}
		server := nodehttp.NewServer(rt, options, nodehttp.Async(d.serve))
		server.OnError(func(err error) { log.Print(err) })
		server.Listen(*addr).OnSettled(func(_ nodeish.Void, err error) {
			if err != nil {
				log.Fatal(err)
			}
			fmt.Println("listening on", server.Addr())
		})
	})
	if err != nil {
		log.Fatal(err)
	}
}
