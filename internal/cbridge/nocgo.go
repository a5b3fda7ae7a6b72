//go:build !cgo

package cbridge

// The compiler quotes this string in its error.
const _ int = "uvgo needs cgo: set CGO_ENABLED=1, and when cross-compiling set CC too, such as CC=x86_64-w64-mingw32-gcc"
