package cbridge

/*
#include "tty.h"
*/
import "C"

// NewTTY is uv_tty_init.
func NewTTY(l *Loop, id ID, d Descriptor) (Handle, int) {
	var h C.uintptr_t
	code := C.uvgo_tty_new(l.c, C.uintptr_t(id), C.uintptr_t(d), &h)
	return Handle(h), int(code)
}

// IsPTYMaster reports whether d is the controlling side of a pseudo-terminal.
func (d Descriptor) IsPTYMaster() bool { return C.uvgo_tty_is_master(C.uintptr_t(d)) != 0 }

// SetTTYMode is uv_tty_set_mode.
func (h Handle) SetTTYMode(mode int) int {
	return int(C.uvgo_tty_set_mode(C.uintptr_t(h), C.int(mode)))
}

// TTYSize is uv_tty_get_winsize.
func (h Handle) TTYSize() (width, height, code int) {
	var w, rows C.int
	code = int(C.uvgo_tty_size(C.uintptr_t(h), &w, &rows))
	return int(w), int(rows), code
}

// SetVirtualTerminal is uv_tty_set_vterm_state. A loop must have been made.
func SetVirtualTerminal(supported bool) {
	state := C.uv_tty_vtermstate_t(C.UV_TTY_UNSUPPORTED)
	if supported {
		state = C.UV_TTY_SUPPORTED
	}
	C.uv_tty_set_vterm_state(state)
}

// VirtualTerminal is uv_tty_get_vterm_state, and true where that does not apply.
// A loop must have been made.
func VirtualTerminal() bool {
	var state C.uv_tty_vtermstate_t
	return C.uv_tty_get_vterm_state(&state) < 0 || state == C.UV_TTY_SUPPORTED
}
