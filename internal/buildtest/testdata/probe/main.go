// Command probe is a user's program. It turns a loop once and reports what it
// was linked with and how it was started.
package main

import (
	"encoding/json"
	"flag"
	"io"
	"log"
	"os"

	"github.com/uvgo-dev/uvgo/uv"
)

func main() {
	status := flag.Int("exit", 0, "exit status")
	wait := flag.Bool("wait", false, "after the report, wait for the end of stdin")
	flag.Parse()

	loop, err := uv.NewLoop()
	check(err)
	timer, err := uv.NewTimer(loop)
	check(err)
	check(timer.Start(0, 0, func() {
		dir, err := os.Getwd()
		check(err)
		check(json.NewEncoder(os.Stdout).Encode(map[string]any{
			"Version": uv.Version(), "Backend": uv.Backend(), "Dir": dir, "Args": flag.Args(),
		}))
	}))
	check(loop.Run())
	check(loop.Close())

	if *wait {
		_, err := io.Copy(io.Discard, os.Stdin)
		check(err)
	}
	os.Exit(*status)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
