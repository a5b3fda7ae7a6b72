// Fileserver streams the files of a directory over HTTP, on package uv alone. It
// holds one chunk for each connection, however large the file or slow the client,
// and refuses a path that leaves the directory, also by a symbolic link.
//
//	fileserver [-addr HOST:PORT] [-dir DIR]
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"os"

	"github.com/uvgo-dev/uvgo/uv"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:8000", "`HOST:PORT` to listen on")
	dir := flag.String("dir", ".", "`DIR` to serve")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*addr, *dir); err != nil {
		log.Fatal("fileserver: ", err)
	}
}

func run(hostPort, dir string) (err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	loop, err := uv.NewLoop()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, loop.Close()) }()

	listener, err := bind(loop, hostPort)
	if err != nil {
		return err
	}
	err = listener.Listen(0, func(conn *uv.TCP, err error) {
		if err != nil {
			log.Print(err)
			return
		}
		serve(conn, root)
	})
	if err != nil {
		return err
	}
	bound, err := listener.LocalAddr()
	if err != nil {
		return err
	}
	fmt.Println("listening on", bound)
	return loop.Run()
}

func bind(loop *uv.Loop, hostPort string) (*uv.TCP, error) {
	addr, err := net.ResolveTCPAddr("tcp", hostPort)
	if err != nil {
		return nil, err
	}
	if addr.IP == nil {
		addr.IP = net.IPv6unspecified
	}
	listener, err := uv.NewTCP(loop)
	if err != nil {
		return nil, err
	}
	return listener, listener.Bind(addr.AddrPort())
}
