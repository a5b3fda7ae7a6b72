package main

import (
	"errors"
	"flag"
	"io"
	"path/filepath"
	"strings"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

const usage = `usage: jsrun [FLAGS] FILE.js [ARGS...]

The script may touch everything. With any of these flags, it may touch only what they name:
  --permission           nothing but reading FILE.js
  --allow-fs-read=PATH   read in and below PATH, or everywhere for *; may be repeated
  --allow-fs-write=PATH  write there
  --allow-net            use the network
  --allow-child-process  start programs
  --allow-env            see the environment, and learn of the machine and its user
  --allow-signals        listen for signals and send them
`

// parseFlags returns what the flags grant, and the arguments that follow them.
func parseFlags(args []string) (granted *gojaloop.Permissions, operands []string, err error) {
	// A file's name may start with a single dash.
	if len(args) > 0 && args[0] != "-h" && !strings.HasPrefix(args[0], "--") {
		return gojaloop.AllPermissions(), args, nil
	}
	granted = &gojaloop.Permissions{}
	flags := flag.NewFlagSet("jsrun", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Bool("permission", false, "")
	flags.Func("allow-fs-read", "", addPathTo(&granted.Read))
	flags.Func("allow-fs-write", "", addPathTo(&granted.Write))
	network := flags.Bool("allow-net", false, "")
	flags.BoolVar(&granted.ChildProcesses, "allow-child-process", false, "")
	flags.BoolVar(&granted.Environment, "allow-env", false, "")
	flags.BoolVar(&granted.Signals, "allow-signals", false, "")
	if err := flags.Parse(args); err != nil {
		return nil, nil, err
	}
	if *network {
		granted.Network = []string{gojaloop.Everywhere}
	}
	if flags.NFlag() == 0 {
		granted = gojaloop.AllPermissions()
	}
	return granted, flags.Args(), nil
}

func addPathTo(list *[]string) func(string) error {
	return func(path string) error {
		if path != gojaloop.Everywhere && filepath.Base(path) == "*" { // Node's way to name all of a folder
			path = filepath.Dir(path)
		} else if path == "" || path != gojaloop.Everywhere && strings.Contains(path, "*") {
			return errors.New("it must be a path, a folder followed by /*, or * alone")
		}
		*list = append(*list, path)
		return nil
	}
}
