package uv

// keepMode records the blocking mode that the descriptor had before it was adopted, so
// that closing the handle can restore it.
func (h *handle) keepMode(mode borrowedMode) {
	if h.loop.borrowedModes == nil {
		h.loop.borrowedModes = map[*handle]borrowedMode{}
	}
	h.adopted, h.loop.borrowedModes[h] = true, mode
}

// restoreMode gives an adopted descriptor its blocking mode back. Call it just before
// uv_close.
func (h *handle) restoreMode() {
	if !h.adopted {
		return
	}
	if d, code := h.c.Descriptor(); code == 0 {
		h.loop.borrowedModes[h].restore(d)
		h.dropMode()
	}
	h.forgetMode()
}

// forgetMode leaves the descriptor non-blocking for good, because it is gone or
// another process relies on that.
func (h *handle) forgetMode() {
	if h.adopted {
		h.loop.borrowedModes[h].forget()
		h.dropMode()
	}
}

func (h *handle) dropMode() {
	h.adopted = false
	delete(h.loop.borrowedModes, h)
}
