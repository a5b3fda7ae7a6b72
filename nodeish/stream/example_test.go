package stream_test

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

func Example() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		left := 3
		countdown, _ := stream.NewReadable(rt, stream.Config{Read: func(feed *stream.Feed) {
			feed.Push(fmt.Appendln(nil, left))
			if left--; left == 0 {
				feed.End()
			}
		}})
		stream.Copy(stream.FromWriter(rt, os.Stdout), countdown)
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// 3
	// 2
	// 1
}

func ExampleAwaitReader() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		source := stream.FromReader(rt, strings.NewReader("one\ntwo\n"))
		nodeish.Spawn(rt, func() error {
			lines := bufio.NewScanner(stream.AwaitReader(source))
			for lines.Scan() {
				fmt.Println(strings.ToUpper(lines.Text()))
			}
			return lines.Err()
		})
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// ONE
	// TWO
}
