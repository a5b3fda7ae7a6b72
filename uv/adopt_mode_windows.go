package uv

import "github.com/uvgo-dev/uvgo/internal/cbridge"

// borrowedMode has nothing to hold: Windows cannot be asked for a socket's mode,
// and libuv leaves a pipe's alone.
type borrowedMode struct{}

func borrowMode(cbridge.Descriptor) borrowedMode { return borrowedMode{} }
func (borrowedMode) restore(cbridge.Descriptor)  {}
func (borrowedMode) forget()                     {}
