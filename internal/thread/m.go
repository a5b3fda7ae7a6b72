//go:build amd64 || arm64

package thread

import (
	"iter"
	"runtime"
	"unsafe"
)

// runtimeM returns g.m, the runtime's record of the calling thread.
func runtimeM() unsafe.Pointer

// runtimeMWord reads the same field as an integer, which is safe to hold even
// if the field has moved.
func runtimeMWord() uintptr

// runtimeMIsSound checks that the word behaves as a thread's identity, since a
// Go release is free to move the field: it survives rescheduling, coroutines
// share it, and another thread has another.
func runtimeMIsSound() bool {
	sound := make(chan bool)
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		mine := runtimeMWord()
		other := make(chan uintptr)
		go func() { other <- runtimeMWord() }()
		theirs := <-other
		next, stop := iter.Pull(func(yield func(uintptr) bool) { yield(runtimeMWord()) })
		defer stop()
		inCoroutine, _ := next()
		sound <- mine != 0 && theirs != 0 && theirs != mine && inCoroutine == mine && runtimeMWord() == mine
	}()
	return <-sound
}
