// Uvnet-echo is net-echo on package uvnet.
package main

import (
	"log"

	"github.com/uvgo-dev/uvgo/bench/internal/connecho"
	"github.com/uvgo-dev/uvgo/uv/uvnet"
)

func main() {
	n, err := uvnet.New()
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(connecho.Serve(n.Listen))
}
