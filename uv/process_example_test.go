//go:build unix

package uv_test

import (
	"fmt"
	"log"

	"github.com/uvgo-dev/uvgo/uv"
)

func ExampleSpawn() {
	loop, err := uv.NewLoop()
	if err != nil {
		log.Fatal(err)
	}
	defer loop.Close() // also closes the process and its pipe

	var status uv.ExitStatus
	process, err := uv.Spawn(loop, uv.ProcessOptions{
		Args:  []string{"echo", "hello from a child"},
		Stdio: []uv.Stdio{{}, uv.StdioOutput()},
	}, func(s uv.ExitStatus) { status = s })
	if err != nil {
		log.Fatal(err)
	}
	if err := process.Pipe(1).ReadStart(func(p []byte, _ error) { fmt.Print(string(p)) }); err != nil {
		log.Fatal(err)
	}
	if err := loop.Run(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(status)
	// Output:
	// hello from a child
	// exit status 0
}
