//go:build unix

// Hiredis sets and gets a key on a Redis server, and prints the value. It runs
// hiredis's own libuv adapter, unchanged, on the loop.
//
//	hiredis [-addr HOST:PORT] [-key KEY] [-value VALUE] [-timeout DURATION]
//
// It shows how to use a C library that knows libuv: give it [uv.Loop.UnsafePointer],
// and come back from its callbacks through [nodeish.Runtime.Enter].
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:6379", "`HOST:PORT` of the Redis server")
	key := flag.String("key", "uvgo:greeting", "`KEY` to set and get")
	value := flag.String("value", "hello from uvgo", "`VALUE` to set")
	timeout := flag.Duration("timeout", 10*time.Second, "how long to wait for the server")
	flag.Parse()
	log.SetFlags(0)
	log.SetPrefix("hiredis: ")

	var failure error
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		nodeish.Timeout(rt, *timeout, func() (string, error) {
			return setAndGet(rt, *addr, *key, *value)
		}).OnSettled(func(got string, err error) {
			if failure = err; err == nil {
				fmt.Println(got)
			}
		})
	})
	if err != nil {
		log.Fatal(err)
	}
	if failure != nil {
		log.Fatal(failure)
	}
}

func setAndGet(rt *nodeish.Runtime, addr, key, value string) (string, error) {
	client, err := Dial(rt, addr).Await()
	if err != nil {
		return "", err
	}
	defer client.Close()
	if _, err := client.Do("SET", key, value).Await(); err != nil {
		return "", err
	}
	reply, err := client.Do("GET", key).Await()
	return reply.Text, err
}
