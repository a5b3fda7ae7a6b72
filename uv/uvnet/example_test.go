package uvnet_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"os"

	"github.com/uvgo-dev/uvgo/uv/uvnet"
)

// Package net/http serves and fetches over libuv's sockets.
func Example() {
	n, err := uvnet.New()
	if err != nil {
		log.Fatal(err)
	}
	listener, err := n.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	go func() {
		_ = http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprintln(w, "hello over libuv")
		}))
	}()

	client := &http.Client{Transport: &http.Transport{DialContext: n.DialContext}}
	response, err := client.Get("http://" + listener.Addr().String())
	if err != nil {
		log.Fatal(err)
	}
	_, err = io.Copy(os.Stdout, response.Body)
	fmt.Println(err, response.Body.Close(), n.Close())
	// Output:
	// hello over libuv
	// <nil> <nil> <nil>
}
