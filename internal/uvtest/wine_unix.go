//go:build unix

package uvtest

// OnWine reports whether Wine stands in for Windows.
func OnWine() bool { return false }
