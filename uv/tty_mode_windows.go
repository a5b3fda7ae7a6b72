package uv

// applyMode sets a mode that is known to be valid.
func (t *TTY) applyMode(mode TTYMode) error {
	err := errorOf(t.c.SetTTYMode(int(mode)))
	if err == nil {
		t.mode = mode
	}
	return err
}
