package main

import (
	"errors"
	"flag"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

const usage = `usage: jsrun [FLAGS] [FILE | -e CODE | -p CODE | -] [ARGS...]

  -e, --eval CODE        run CODE
  -p, --print CODE       run CODE and print its value
  -                      run the script on standard input, which is the default for a pipe or a file
  -r, --require MODULE   require MODULE first; this and the next two may be repeated
  --import MODULE        import MODULE first
  --env-file FILE        add the variables in FILE to the environment
  -v, --version          print process.version

The script may touch everything. With any of these flags, it may touch only what they name:
  --permission           nothing but reading FILE and the files of --env-file
  --allow-fs-read=PATH   read in and below PATH, or everywhere for *; may be repeated
  --allow-fs-write=PATH  write there
  --allow-net[=ADDRESS]  use the network, or only HOST:PORT or unix:PATH; may be repeated
  --allow-child-process  start programs
  --allow-env            see the environment, and learn of the machine and its user
  --allow-signals        listen for signals and send them
`

// options are what a command line asks for.
type options struct {
	command   gojaloop.Command // without its file
	hasSource bool
	granted   *gojaloop.Permissions
	operands  []string
}

func parseFlags(args []string) (*options, error) {
	o := &options{granted: &gojaloop.Permissions{}, operands: args}
	flags := o.flagSet()
	if len(args) > 0 && isFlag(args[0]) {
		if err := o.parse(flags); err != nil {
			return nil, err
		}
	}
	o.command.Flags = args[:len(args)-len(o.operands)]
	if last := len(o.command.Flags) - 1; last >= 0 && args[last] == "--" {
		o.command.Flags = args[:last]
	}
	narrowed := false
	flags.Visit(func(f *flag.Flag) {
		narrowed = narrowed || f.Name == "permission" || strings.HasPrefix(f.Name, "allow-")
	})
	if !narrowed {
		o.granted = gojaloop.AllPermissions()
	}
	return o, nil
}

// isFlag lets a file's name start with a single dash.
func isFlag(arg string) bool {
	return strings.HasPrefix(arg, "--") || slices.Contains([]string{"-h", "-v", "-e", "-p", "-pe", "-r"}, arg)
}

func (o *options) parse(flags *flag.FlagSet) error {
	if err := flags.Parse(o.operands); err != nil {
		return err
	}
	o.operands = flags.Args()
	// -p takes the next word as its code, unless -e has given that.
	if o.command.Print && !o.hasSource && len(o.operands) > 0 && o.operands[0] != "-" {
		o.command.Source, o.hasSource, o.operands = o.operands[0], true, o.operands[1:]
		return o.parse(flags)
	}
	return nil
}

func (o *options) flagSet() *flag.FlagSet {
	flags := flag.NewFlagSet("jsrun", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	for _, name := range []string{"e", "eval", "pe"} {
		flags.Func(name, "", func(code string) error {
			o.command.Source, o.hasSource = code, true
			o.command.Print = o.command.Print || name == "pe"
			return nil
		})
	}
	for _, name := range []string{"v", "version"} {
		flags.BoolFunc(name, "", func(string) error {
			o.command.Source, o.command.Print, o.hasSource = "process.version", true, true
			return nil
		})
	}
	flags.BoolVar(&o.command.Print, "p", false, "")
	flags.BoolVar(&o.command.Print, "print", false, "")
	flags.Func("r", "", addTo(&o.command.Require))
	flags.Func("require", "", addTo(&o.command.Require))
	flags.Func("import", "", addTo(&o.command.Import))
	flags.Func("env-file", "", addTo(&o.command.EnvFiles))

	flags.Bool("permission", false, "")
	flags.Func("allow-fs-read", "", addPathTo(&o.granted.Read))
	flags.Func("allow-fs-write", "", addPathTo(&o.granted.Write))
	flags.BoolFunc("allow-net", "", func(address string) error {
		if all, err := strconv.ParseBool(address); err != nil {
			o.granted.Network = append(o.granted.Network, address)
		} else if all {
			o.granted.Network = append(o.granted.Network, gojaloop.Everywhere)
		}
		return nil
	})
	flags.BoolVar(&o.granted.ChildProcesses, "allow-child-process", false, "")
	flags.BoolVar(&o.granted.Environment, "allow-env", false, "")
	flags.BoolVar(&o.granted.Signals, "allow-signals", false, "")
	return flags
}

func addTo(list *[]string) func(string) error {
	return func(value string) error {
		*list = append(*list, value)
		return nil
	}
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
