// Fileserver serves a directory over HTTP, with content types, ranges, conditional
// requests and listings. It holds one chunk for each connection, however large the
// file or slow the client, and refuses a path that leaves the directory, also by a
// symbolic link.
//
//	fileserver [-addr HOST:PORT] [-dir DIR]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:8000", "`HOST:PORT` to listen on")
	dir := flag.String("dir", ".", "`DIR` to serve")
	flag.Parse()
	log.SetFlags(0)
	log.SetPrefix("fileserver: ")
	root, err := os.OpenRoot(*dir)
	if err != nil {
		log.Fatal(err)
	}
	err = nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		var options nodehttp.ServerOptions
		options.Net.AllowHalfOpen = true // for clients such as nc, which end their side first
		server := nodehttp.NewServer(rt, options, nodehttp.Async(directory{rt, root, recent{rt, map[string]*file{}}}.serve))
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
