package gojaloop

import "github.com/dop251/goja"

// Binding returns the Go half of a built-in module, which no script can reach.
func (l *Loop) Binding(folder string) goja.Value { return l.builtins.Load(folder + "/binding") }
