// Command jsprobe is a user's program that embeds JavaScript.
package main

import (
	"context"
	"log"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

func main() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		gojaloop.New(rt, gojaloop.Config{}).RunScript("order.js", `
			setImmediate(() => console.log('immediate'));
			process.nextTick(() => console.log('tick'));
		`)
	})
	if err != nil {
		log.Fatal(err)
	}
}
