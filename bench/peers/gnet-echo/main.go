// Gnet-echo is an echo server on one gnet event loop.
package main

import (
	"flag"
	"fmt"
	"log"

	"github.com/panjf2000/gnet/v2"
	"github.com/panjf2000/gnet/v2/pkg/logging"
)

type server struct {
	gnet.BuiltinEventEngine
	addr string
}

func (s *server) OnBoot(gnet.Engine) gnet.Action {
	fmt.Println("listening on", s.addr)
	return gnet.None
}

func (s *server) OnTraffic(conn gnet.Conn) gnet.Action {
	data, err := conn.Next(-1)
	if err == nil {
		_, err = conn.Write(data)
	}
	if err != nil {
		return gnet.Close
	}
	return gnet.None
}

func main() {
	addr := flag.String("addr", "127.0.0.1:7000", "`HOST:PORT` to listen on")
	flag.Parse()
	log.Fatal(gnet.Run(&server{addr: *addr}, "tcp://"+*addr,
		gnet.WithTCPNoDelay(gnet.TCPNoDelay), gnet.WithLogLevel(logging.ErrorLevel)))
}
