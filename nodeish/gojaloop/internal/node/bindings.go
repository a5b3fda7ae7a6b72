package node

import (
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/absent"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/timers"
)

// bindings holds the Go half of each folder that has one.
var bindings = map[string]host.Binding{
	"absent": absent.Binding,
	"timers": timers.Binding,
}
