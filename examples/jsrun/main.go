// Jsrun runs a CommonJS script with goja, in Node's order and with Node's exit status.
//
// Usage:
//
//	jsrun FILE.js [ARGS...]
//
// As in Node, require also looks in the folders that NODE_PATH lists.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

const usage = "usage: jsrun FILE.js [ARGS...]"

func main() { os.Exit(run(os.Args, os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) (status int) {
	switch {
	case len(args) < 2:
		fmt.Fprintln(stderr, usage)
		return 2
	case args[1] == "-h" || args[1] == "--help":
		fmt.Fprintln(stdout, usage)
		return 0
	}
	script, err := filepath.Abs(args[1])
	if err != nil {
		return report(err, stderr)
	}
	return report(nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		gojaloop.New(rt, gojaloop.Config{
			Stdout:      stdout,
			Stderr:      stderr,
			Args:        append([]string{args[0], script}, args[2:]...),
			Stdin:       os.Stdin,
			Permissions: gojaloop.AllPermissions(),
			ModulePaths: filepath.SplitList(os.Getenv("NODE_PATH")),
		}).RunFile(script)
	}), stderr)
}

// report prints what ended the script, and returns the exit status.
func report(err error, stderr io.Writer) int {
	if err == nil {
		return 0
	}
	status := 1
	if exit, ok := errors.AsType[*nodeish.ExitError](err); ok {
		status, err = exit.Code, exit.Err
	}
	if thrown, ok := errors.AsType[*gojaloop.Error](err); ok {
		err = thrown // without the Go stack that carried it
	}
	if err != nil {
		fmt.Fprintln(stderr, err)
	}
	return status
}
