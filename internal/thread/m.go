//go:build (amd64 || arm64) && !uvgo_plain

package thread

import (
	"iter"
	"runtime"
	"unsafe"
)

// runtimeM returns g.m, the runtime's record of the calling thread.
func runtimeM() unsafe.Pointer

// Word reads the same field as an integer, which is safe even if the field has
// moved. If it equals a [Thread.Word], the caller runs on that thread.
func Word() uintptr

// runtimeMIsSound checks that the result of Word identifies a thread, since a Go release
// is free to move the field. It must stay the same after rescheduling and in a
// coroutine, and differ on another thread.
func runtimeMIsSound() bool {
	sound := make(chan bool)
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		mine := Word()
		other := make(chan uintptr)
		go func() { other <- Word() }()
		theirs := <-other
		next, stop := iter.Pull(func(yield func(uintptr) bool) { yield(Word()) })
		defer stop()
		inCoroutine, _ := next()
		sound <- mine != 0 && theirs != 0 && theirs != mine && inCoroutine == mine && Word() == mine
	}()
	return <-sound
}
