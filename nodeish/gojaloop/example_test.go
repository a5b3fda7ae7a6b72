package gojaloop_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

func Example() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		gojaloop.New(rt, gojaloop.Config{}).RunScript("order.js", `
			setImmediate(() => console.log('immediate'));
			Promise.resolve().then(() => console.log('promise'));
			process.nextTick(() => console.log('tick'));
		`)
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// tick
	// promise
	// immediate
}

// A module whose function works on a goroutine, and a Go caller that awaits the script.
func ExampleLoop_Register() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		js := gojaloop.New(rt, gojaloop.Config{})
		js.Register("shout", func(_ *goja.Runtime, module *goja.Object) {
			_ = module.Set("exports", func(text string) *goja.Promise {
				return gojaloop.ToPromise(js, nodeish.Go(rt, func(context.Context) (string, error) {
					return strings.ToUpper(text), nil
				}))
			})
		})
		greet := js.RunScript("greet.js", `async (name) => await require('shout')('hello, ' + name) + '!'`)
		nodeish.Spawn(rt, func() error {
			greeting, err := gojaloop.FromPromise(js, js.Call(greet, js.VM().ToValue("Go"))).Await()
			fmt.Println(greeting)
			return err
		})
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: HELLO, GO!
}
