package fs

import (
	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

type constant struct {
	name  string
	value int
}

// constants returns those that differ between systems.
func (b *binding) constants(host.Args) goja.Value {
	object := b.VM.CreateObject(nil)
	for _, c := range systemConstants() {
		_ = object.Set(c.name, c.value) // a new object takes any property
	}
	return object
}
