//go:build unix && !linux

package fs

var furtherConstants []constant
