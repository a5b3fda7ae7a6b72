package child_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/child"
	"github.com/uvgo-dev/uvgo/uv"
)

func Example() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		nodeish.Timeout(rt, time.Minute, func() (nodeish.Void, error) {
			shell := child.RunOptions{Options: child.Options{Shell: true}}
			output, err := child.Run(rt, []string{"echo hello"}, shell).Await()
			fmt.Println(strings.TrimSpace(string(output.Stdout)))
			return nodeish.Void{}, err
		})
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: hello
}

func ExampleSpawn() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		sort, err := child.Spawn(rt, []string{"sort"}, child.Options{})
		if err != nil {
			log.Fatal(err)
		}
		sort.Stdout().OnData(func(p []byte) { os.Stdout.Write(p) })
		sort.OnClose(func(status uv.ExitStatus) { fmt.Println(status) })
		sort.Stdin().WriteString("pear\napple\n")
		sort.Stdin().End()
	})
	if err != nil {
		log.Fatal(err)
	}
}

// square is the child's side.
func square(rt *nodeish.Runtime) {
	parent, err := child.Parent[int, int](rt)
	if err != nil {
		log.Fatal(err)
	}
	parent.OnMessage(func(m child.Message[int]) { parent.Send(m.Value * m.Value) })
}

func ExampleFork() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		if child.Forked("square") {
			square(rt)
			return
		}
		_, channel, err := child.Fork[int, int](rt, "square", nil, child.Options{})
		if err != nil {
			log.Fatal(err)
		}
		channel.OnMessage(func(m child.Message[int]) {
			fmt.Println(m.Value) // 49
			channel.Disconnect()
		})
		channel.Send(7)
	})
	if err != nil {
		log.Fatal(err)
	}
}
