package thread

import (
	"iter"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFastIdentityIsUsedWhereItExists(t *testing.T) {
	assert.Equal(t, Word() != 0, runtimeMIsSound(), "this release of Go has moved g.m")
}

func eachIdentity(t *testing.T, test func(*testing.T)) {
	chooseIdentity()
	chosen := useRuntimeM
	defer func() { useRuntimeM = chosen }()
	t.Run("chosen", test)
	useRuntimeM = false
	t.Run("cgo", test)
}

func TestOnlyTheOwnerAndItsCoroutinesAreCurrent(t *testing.T) {
	eachIdentity(t, func(t *testing.T) {
		owner := Lock()
		defer owner.Unlock()
		next, stop := iter.Pull(func(yield func(bool) bool) { yield(owner.IsCurrent()) })
		defer stop()

		// Under a second runtime lock, resuming the coroutine would be fatal.
		again := Lock()
		defer again.Unlock()
		assert.Same(t, owner, again)
		inCoroutine, _ := next()
		assert.True(t, inCoroutine)

		elsewhere := make(chan bool)
		go func() { elsewhere <- owner.IsCurrent() || Word() == owner.Word() }()
		assert.False(t, <-elsewhere)
		assert.True(t, owner.IsCurrent())
		assert.Equal(t, useRuntimeM, Word() == owner.Word())
	})
}

func TestNoNewThreadPassesForADeadOwner(t *testing.T) {
	eachIdentity(t, func(t *testing.T) {
		var dead []*Thread
		for range 50 {
			made := make(chan *Thread)
			go func() {
				self := Lock() // never unlocked, so the thread ends with the goroutine
				for _, owner := range dead {
					assert.False(t, owner.IsCurrent() || Word() == owner.Word())
				}
				made <- self
			}()
			dead = append(dead, <-made)
			runtime.GC()
		}
	})
}
