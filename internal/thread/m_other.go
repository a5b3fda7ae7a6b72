//go:build !amd64 && !arm64

package thread

import "unsafe"

func runtimeM() unsafe.Pointer { return nil }

// Word is never a [Thread.Word] on this processor.
func Word() uintptr { return 0 }

func runtimeMIsSound() bool { return false }
