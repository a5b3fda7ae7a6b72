//go:build unix

package cbridge

/*
#include <termios.h>
*/
import "C"

// TerminalSettings is a struct termios.
type TerminalSettings struct{ c C.struct_termios }

// TerminalSettings is tcgetattr, which fails only if the terminal has gone.
func (d Descriptor) TerminalSettings() (settings TerminalSettings) {
	C.tcgetattr(C.int(d), &settings.c)
	return settings
}

// SetTerminalSettings is tcsetattr, which fails only if the terminal has gone.
func (d Descriptor) SetTerminalSettings(settings TerminalSettings) {
	C.tcsetattr(C.int(d), C.TCSANOW, &settings.c)
}
