//go:build !amd64 && !arm64

package thread

import "unsafe"

func runtimeM() unsafe.Pointer { return nil }

func runtimeMIsSound() bool { return false }
