package docs_test

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/uv"
)

func runMain(main func(*nodeish.Runtime)) {
	if err := nodeish.Run(context.Background(), main); err != nil {
		fmt.Println(err)
	}
}

func Example() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		nodefs.Stat(rt, ".").OnSettled(func(fs.FileInfo, error) {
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

func Example_run() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		fmt.Println("main")
	})
	fmt.Println(err)
	// Output:
	// main
	// <nil>
}

func Example_sixQueues() {
	runMain(func(rt *nodeish.Runtime) {
		nodefs.Stat(rt, ".").OnSettled(func(fs.FileInfo, error) {
			fmt.Println("I/O")
			rt.SetTimeout(0, func() { fmt.Println("timer") })
			if handle, err := uv.NewTCP(rt.Loop()); err == nil {
				handle.Close(func() { fmt.Println("close") })
			}
			rt.SetImmediate(func() { fmt.Println("immediate") })
			rt.QueueMicrotask(func() { fmt.Println("microtask") })
			rt.NextTick(func() { fmt.Println("tick") })
		})
	})
	// Output:
	// I/O
	// tick
	// microtask
	// immediate
	// close
	// timer
}

func Example_checkpoint() {
	runMain(func(rt *nodeish.Runtime) {
		rt.SetImmediate(func() {
			fmt.Println("first immediate")
			rt.QueueMicrotask(func() {
				rt.NextTick(func() { fmt.Println("tick from the microtask") })
				rt.QueueMicrotask(func() { fmt.Println("microtask from the microtask") })
			})
		})
		rt.SetImmediate(func() { fmt.Println("second immediate") })
	})
	// Output:
	// first immediate
	// microtask from the microtask
	// tick from the microtask
	// second immediate
}

func Example_asyncFunction() {
	runMain(func(rt *nodeish.Runtime) {
		nodeish.Spawn(rt, func() error {
			fmt.Println("started")
			value, err := nodeish.Resolved(rt, "resumed").Await()
			fmt.Println(value)
			return err
		})
		rt.NextTick(func() { fmt.Println("tick") })
		fmt.Println("main ends")
	})
	// Output:
	// started
	// main ends
	// tick
	// resumed
}

func Example_panic() {
	runMain(func(rt *nodeish.Runtime) {
		rt.OnUncaught(func(error) { fmt.Println("uncaught") })
		rt.SetImmediate(func() {
			rt.NextTick(func() { fmt.Println("tick from the first") })
			panic("boom")
		})
		rt.SetImmediate(func() { fmt.Println("second immediate") })
	})
	// Output:
	// uncaught
	// second immediate
	// tick from the first
}

func Example_beforeExit() {
	runMain(func(rt *nodeish.Runtime) {
		revived := false
		rt.OnBeforeExit(func(int) {
			fmt.Println("beforeExit")
			if !revived {
				revived = true
				rt.SetImmediate(func() { fmt.Println("more work") })
			}
		})
		rt.OnExit(func(code int) { fmt.Println("exit", code) })
	})
	// Output:
	// beforeExit
	// more work
	// beforeExit
	// exit 0
}
