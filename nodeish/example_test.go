package nodeish_test

import (
	"context"
	"errors"
	"expvar"
	"fmt"
	"log"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
)

func Example() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		rt.SetTimeout(0, func() {
			rt.SetTimeout(0, func() { fmt.Println("timeout") })
			rt.SetImmediate(func() { fmt.Println("immediate") })
			rt.QueueMicrotask(func() { fmt.Println("microtask") })
			rt.NextTick(func() { fmt.Println("tick") })
		})
	})
	fmt.Println(err)
	// Output:
	// tick
	// microtask
	// immediate
	// timeout
	// <nil>
}

func ExampleAsync() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		answer := nodeish.Async(rt, func() (int, error) {
			fmt.Println("runs at once")
			_, err := rt.Sleep(time.Millisecond).Await()
			return 42, err
		})
		answer.OnSettled(func(n int, err error) { fmt.Println(n, err) })
		fmt.Println("main goes on")
	})
	fmt.Println(err)
	// Output:
	// runs at once
	// main goes on
	// 42 <nil>
	// <nil>
}

func ExampleThen() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		words := nodeish.Then(nodeish.Resolved(rt, "one two"), func(s string) ([]string, error) {
			return strings.Fields(s), nil
		})
		words.OnSettled(func(words []string, err error) { fmt.Println(len(words), err) })
	})
	fmt.Println(err)
	// Output:
	// 2 <nil>
	// <nil>
}

func ExampleTimeout() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		nodeish.Timeout(rt, time.Millisecond, func() (nodeish.Void, error) {
			return rt.Sleep(time.Hour).Await()
		})
	})
	fmt.Println(err)
	// Output: uncaught error: unhandled rejection: context deadline exceeded
}

func ExampleGo() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		hits := 0 // belongs to the loop, so it needs no lock
		nodeish.Go(rt, func(ctx context.Context) (int, error) {
			// This goroutine may block. Call takes it back to the loop.
			return nodeish.Call(ctx, rt, func() (int, error) {
				hits++
				return hits, nil
			})
		}).OnSettled(func(n int, err error) { fmt.Println(n, err) })
	})
	fmt.Println(err)
	// Output:
	// 1 <nil>
	// <nil>
}

func ExampleRuntime_Exit() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		rt.OnExit(func(code int) { fmt.Println("exit listener:", code) })
		nodeish.Spawn(rt, func() error {
			defer fmt.Println("deferred call")
			_, err := rt.Sleep(time.Hour).Await()
			return err
		})
		rt.Exit(3)
	})
	if exit, ok := errors.AsType[*nodeish.ExitError](err); ok {
		fmt.Println("status:", exit.Code)
	}
	// Output:
	// exit listener: 3
	// deferred call
	// status: 3
}

// This program lists what keeps it alive, publishes its counters, warns of a
// callback that blocks, and writes a trace.
func Example_diagnostics() {
	trace, createErr := os.Create("trace.json")
	if createErr != nil {
		log.Fatal(createErr)
	}
	defer trace.Close()
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		expvar.Publish("loop", expvar.Func(func() any { return rt.Stats() }))
		rt.SetTimeout(time.Second, func() { time.Sleep(200 * time.Millisecond) })
		for _, r := range rt.ActiveResources() {
			fmt.Println(r) // timeout 1s, made at /src/app/main.go:23
		}
	}, nodeish.WithBlockWarning(100*time.Millisecond, slog.Default()), nodeish.WithTrace(trace))
	if err != nil {
		log.Fatal(err)
	}
}
