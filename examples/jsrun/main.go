// Jsrun runs a script with goja, in Node's order and with Node's exit status.
//
// Usage:
//
//	jsrun [FLAGS] [FILE | -e CODE | -p CODE | -] [ARGS...]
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

func main() { os.Exit(run(os.Args, os.Stdin, os.Stdout, os.Stderr)) }

func run(args []string, stdin *os.File, stdout, stderr io.Writer) (status int) {
	o, err := parseFlags(args[1:])
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(stdout, usage)
		return 0
	case err != nil:
		fmt.Fprintf(stderr, "jsrun: %v\n%s", err, usage)
		return 2
	case !o.hasSource && len(o.operands) == 0 && isDevice(stdin):
		fmt.Fprint(stderr, usage)
		return 2
	}
	if err := o.findProgram(stdin); err != nil {
		return report(err, stderr)
	}
	o.granted.Read = append(o.granted.Read, o.command.EnvFiles...)
	return report(nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		gojaloop.New(rt, gojaloop.Config{
			Stdout:      stdout,
			Stderr:      stderr,
			Args:        append([]string{args[0]}, o.operands...),
			Stdin:       stdin,
			Permissions: o.granted,
			ModulePaths: filepath.SplitList(os.Getenv("NODE_PATH")),
		}).RunCommand(o.command)
	}), stderr)
}

// isDevice reports whether file is a terminal or the like, on which no script is to be expected.
func isDevice(file *os.File) bool {
	info, err := file.Stat()
	return err != nil || info.Mode()&os.ModeCharDevice != 0
}

// findProgram completes the command with its file, or with the script on stdin.
func (o *options) findProgram(stdin io.Reader) error {
	switch {
	case o.hasSource:
		return nil
	case len(o.operands) == 0 || o.operands[0] == "-":
		source, err := io.ReadAll(stdin)
		o.command.Source, o.command.SourceName = string(source), "[stdin]"
		return err
	}
	file, err := filepath.Abs(o.operands[0])
	o.command.File, o.operands = file, append([]string{file}, o.operands[1:]...)
	o.granted.Read = append(o.granted.Read, file) // as in Node
	return err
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
