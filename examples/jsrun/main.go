// Jsrun runs a script with goja, in Node's order and with Node's exit status.
//
// Usage:
//
//	jsrun [FLAGS] FILE.js [ARGS...]
//
// The script may touch everything, unless --permission or a flag that starts with
// --allow narrows that to what the flags name. jsrun --help lists them.
//
// As in Node, require also looks in the folders that NODE_PATH lists.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

func main() { os.Exit(run(os.Args, os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) (status int) {
	permissions, operands, err := parseFlags(args[1:])
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(stdout, usage)
		return 0
	case err != nil:
		fmt.Fprintf(stderr, "jsrun: %v\n%s", err, usage)
		return 2
	case len(operands) == 0:
		fmt.Fprint(stderr, usage)
		return 2
	}
	script, err := filepath.Abs(operands[0])
	if err != nil {
		return report(err, stderr)
	}
	permissions.Read = append(permissions.Read, script) // as in Node
	return report(nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		gojaloop.New(rt, gojaloop.Config{
			Stdout:      stdout,
			Stderr:      stderr,
			Args:        append([]string{args[0], script}, operands[1:]...),
			Stdin:       os.Stdin,
			Permissions: permissions,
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
		signal.Ignore(syscall.SIGPIPE) // or a reader that has gone would change the status
		fmt.Fprintln(stderr, err)
	}
	return status
}
