package uv_test

import (
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func terminalStates() []rigState {
	pair := func(r *rig) (tty, master uv.Stream) {
		masterFile, slaveFile := newPseudoTerminal(r.t)
		defer masterFile.Close()
		defer slaveFile.Close()
		return uvtest.Must(uv.AdoptTTY(r.loop, slaveFile)), uvtest.Must(uv.AdoptPipe(r.loop, masterFile))
	}
	return append(streamStates("terminal", pair), stateOf("raw terminal", func(r *rig) uv.Stream {
		tty, master := pair(r)
		r.keep(master)
		r.must(tty.(*uv.TTY).SetMode(uv.TTYRaw))
		return kept(r, tty)
	}))
}
