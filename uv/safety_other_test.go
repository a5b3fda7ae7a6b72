//go:build !linux

package uv_test

// terminalStates has none, because the tests can make a terminal only on Linux.
func terminalStates() []rigState { return nil }
