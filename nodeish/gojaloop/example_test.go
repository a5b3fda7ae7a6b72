package gojaloop_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"testing/fstest"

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

// Modules that are compiled into the program need no right to files. An embed.FS works in the same way.
func ExampleConfig_embedded() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		gojaloop.New(rt, gojaloop.Config{
			FS: fstest.MapFS{"main.ts": {Data: []byte(`
				import { readdir } from 'node:fs/promises';
				console.log(await readdir(import.meta.dirname));
				await readdir('.').catch((error: { code: string }) => console.log(error.code));
			`)}},
			Permissions: &gojaloop.Permissions{},
		}).RunFile("main.ts")
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// [ 'main.ts' ]
	// ERR_ACCESS_DENIED
}

// What node -p 'path.extname("a.txt")' does.
func ExampleLoop_RunCommand() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		gojaloop.New(rt, gojaloop.Config{}).RunCommand(gojaloop.Command{Source: `path.extname("a.txt")`, Print: true})
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: .txt
}
