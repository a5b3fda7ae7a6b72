//go:build unix

package uv

import (
	"sync"
	"syscall"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// changedTerminals holds, by device, the terminals that some handle has in a mode
// other than TTYNormal. libuv remembers the settings for each handle, so a second
// handle would take the first one's raw mode for the original, and leave it behind.
var changedTerminals = struct {
	sync.Mutex
	byDevice map[uint64]changedTerminal
}{byDevice: map[uint64]changedTerminal{}}

type changedTerminal struct {
	original cbridge.TerminalSettings
	handles  int
}

// applyMode sets a mode that is known to be valid.
func (t *TTY) applyMode(mode TTYMode) error {
	d, _ := t.c.Descriptor() // an open terminal has one
	var stat syscall.Stat_t
	_ = syscall.Fstat(int(d), &stat) // this cannot fail either
	device := uint64(stat.Rdev)      //nolint:unconvert // Rdev's type varies

	changedTerminals.Lock()
	defer changedTerminals.Unlock()
	terminal, known := changedTerminals.byDevice[device]
	if !known {
		terminal.original = d.TerminalSettings()
	}
	err := errorOf(t.c.SetTTYMode(int(mode)))
	if err != nil && mode != TTYNormal { // otherwise the terminal has gone, and is forgotten
		return err
	}
	if t.mode != TTYNormal {
		terminal.handles--
	}
	if t.mode = mode; mode != TTYNormal {
		terminal.handles++
	}
	if terminal.handles > 0 {
		changedTerminals.byDevice[device] = terminal
	} else if known {
		delete(changedTerminals.byDevice, device)
		d.SetTerminalSettings(terminal.original)
	}
	return err
}
