//go:build !linux

package uv

import "github.com/uvgo-dev/uvgo/internal/cbridge"

// unshareMode reports false, because only Linux can open a pipe anew.
func unshareMode(cbridge.Descriptor) bool { return false }
