package uvtest

import "syscall"

// OnWine reports whether Wine stands in for Windows.
func OnWine() bool { return syscall.NewLazyDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil }
