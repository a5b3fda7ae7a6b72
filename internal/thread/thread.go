// Package thread tells, in about two nanoseconds, which thread is calling. A loop's
// goroutine is locked to its thread, so a caller on that thread is the loop's owner.
// Comparing goroutines instead would shut out async functions, which are coroutines on
// the same thread.
package thread

import (
	"runtime"
	"sync"
	"unsafe"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// A Thread is an operating-system thread that owns at least one loop. Only
// that thread may use it, except to call IsCurrent.
type Thread struct {
	// identity is a pointer so that the collector cannot give the same address
	// to a new thread while a loop still names this one.
	identity unsafe.Pointer
	loops    int
	// Depth counts the calls from C to Go that are in progress.
	Depth int
}

var (
	mu     sync.Mutex
	locked = map[unsafe.Pointer]*Thread{}

	chooseIdentity = sync.OnceFunc(func() { useRuntimeM = runtimeMIsSound() })
	useRuntimeM    bool
)

func currentIdentity() unsafe.Pointer {
	if useRuntimeM {
		return runtimeM()
	}
	return cbridge.ThreadToken()
}

// Lock locks the calling goroutine to its thread until the matching Unlock.
// The runtime's own lock is taken only once however many loops a thread has,
// because resuming a coroutine under another lock count is fatal.
func Lock() *Thread {
	chooseIdentity()
	runtime.LockOSThread()
	identity := currentIdentity()
	mu.Lock()
	defer mu.Unlock()
	t := locked[identity]
	if t == nil {
		t = &Thread{identity: identity}
		locked[identity] = t
	} else {
		runtime.UnlockOSThread()
	}
	t.loops++
	return t
}

// Unlock undoes one Lock.
func (t *Thread) Unlock() {
	t.loops--
	if t.loops > 0 {
		return
	}
	mu.Lock()
	delete(locked, t.identity)
	mu.Unlock()
	runtime.UnlockOSThread()
}

// Current returns the caller's thread, or nil if that owns no loop.
func Current() *Thread {
	chooseIdentity()
	identity := currentIdentity()
	mu.Lock()
	defer mu.Unlock()
	return locked[identity]
}

// IsCurrent reports whether the caller runs on t.
func (t *Thread) IsCurrent() bool { return currentIdentity() == t.identity }

// NoWord is what the function [Word] never returns.
const NoWord = ^uintptr(0)

// Word returns the value that the function [Word] has on t, or [NoWord] if that function
// cannot be trusted. Comparing the two is a faster form of IsCurrent.
func (t *Thread) Word() uintptr {
	if !useRuntimeM {
		return NoWord
	}
	return uintptr(t.identity)
}
