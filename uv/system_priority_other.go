//go:build !linux

package uv

import "github.com/uvgo-dev/uvgo/internal/cbridge"

func setProcessPriority(pid, priority int) error { return errorOf(cbridge.SetPriority(pid, priority)) }
