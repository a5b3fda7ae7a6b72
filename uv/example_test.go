package uv_test

import (
	"fmt"
	"log"
	"time"

	"github.com/uvgo-dev/uvgo/uv"
)

func Example() {
	loop, err := uv.NewLoop()
	if err != nil {
		log.Fatal(err)
	}
	timer, err := uv.NewTimer(loop)
	if err != nil {
		log.Fatal(err)
	}
	ticks := 0
	err = timer.Start(0, time.Millisecond, func() {
		ticks++
		fmt.Println("tick", ticks)
		if ticks == 2 {
			timer.Close(func() { fmt.Println("closed") })
		}
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(loop.Run(), loop.Close())
	// Output:
	// tick 1
	// tick 2
	// closed
	// <nil> <nil>
}

// A goroutine takes a hold, so that Run waits for it, and posts its result.
func ExampleLoop_Post() {
	loop, err := uv.NewLoop()
	if err != nil {
		log.Fatal(err)
	}
	release := loop.Hold()
	go func() {
		defer release()
		answer := 6 * 7
		if err := loop.Post(func() { fmt.Println("on the loop:", answer) }); err != nil {
			log.Print(err)
		}
	}()
	fmt.Println(loop.Run(), loop.Close())
	// Output:
	// on the loop: 42
	// <nil> <nil>
}
