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

// runtimeMIsSound checks that the word behaves as a thread's identity, since a
// Go release is free to move the field: it survives rescheduling, coroutines
// share it, and another thread has another.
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
