//go:build unix

package uvtest

func onWine() bool { return false }
