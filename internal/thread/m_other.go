//go:build !(amd64 || arm64) || uvgo_plain

package thread

import "unsafe"

func runtimeM() unsafe.Pointer { return nil }

// Word never equals a [Thread.Word] in this build, so callers take the slower check.
func Word() uintptr { return 0 }

func runtimeMIsSound() bool { return false }
