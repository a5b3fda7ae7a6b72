package gojaloop

import (
	"path/filepath"

	"github.com/dop251/goja"
)

// A Command is what Node's command line can ask for. Its parts take effect in the order
// of the fields.
type Command struct {
	// Flags is process.execArgv, which child_process.fork passes on. Nothing here reads it.
	Flags []string
	// EnvFiles add to process.env, as --env-file does: a later file overrides an earlier
	// one, and none overrides a variable that is already set.
	EnvFiles []string
	// Require and Import are specifiers, resolved from the working directory, that are
	// loaded before the program, as by --require and --import.
	Require, Import []string
	// File is the program, as for [Loop.RunFile]. If it is empty, Source is the program.
	File string
	// Source runs as a script in the global scope, or as an ES module if it is valid only as
	// one. As with -e, it can use the built-in modules as globals.
	Source string
	// SourceName stands for Source in stack traces. Empty means "[eval]".
	SourceName string
	// Print has the value of Source's last statement printed when the program ends, as by -p.
	Print bool
}

// RunCommand runs c. It throws as [Loop.Call] does. If c has imports, the program starts
// only once they have finished, among promise jobs.
func (l *Loop) RunCommand(c Command) {
	if l.rt.Closed() {
		return
	}
	if c.File != "" {
		c.File = l.entryPath(c.File)
	}
	if c.SourceName == "" {
		c.SourceName = "[eval]"
	}
	command := l.vm.CreateObject(nil)
	for name, value := range map[string]goja.Value{
		"flags": l.host.Strings(c.Flags), "envFiles": l.host.Strings(c.EnvFiles),
		"requires": l.host.Strings(c.Require), "imports": l.host.Strings(c.Import),
		"file": l.vm.ToValue(c.File), "source": l.vm.ToValue(c.Source), "print": l.vm.ToValue(c.Print),
		"name": l.vm.ToValue(c.SourceName), "place": l.vm.ToValue(l.host.Files.Abs(filepath.Base(c.SourceName))),
	} {
		must(command.Set(name, value))
	}
	l.callHook("runCommand", command)
}
