package nodeish_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// onRuntimes calls f on each of n loops at once, and keeps all alive until each has returned.
func onRuntimes(t *testing.T, n int, f func(i int, all []*nodeish.Runtime)) {
	all := make([]*nodeish.Runtime, n)
	var started, returned, ended sync.WaitGroup
	started.Add(n)
	returned.Add(n)
	for i := range all {
		ended.Go(func() {
			expect(t, "", func(p *probe) {
				defer returned.Done()
				all[i] = p.Runtime
				nodeish.Go(p.Runtime, func(context.Context) (void, error) {
					returned.Wait()
					return void{}, nil
				})
				started.Done()
				started.Wait()
				f(i, all)
			})
		})
	}
	ended.Wait()
}

func TestOfLoopsThatCallInACircleOneIsRefused(t *testing.T) {
	for n := 2; n <= 4; n++ {
		var refused atomic.Int32
		onRuntimes(t, n, func(i int, all []*nodeish.Runtime) {
			got, err := nodeish.Call(t.Context(), all[(i+1)%n], func() (int, error) { return i, nil })
			if errors.Is(err, nodeish.ErrDeadlock) {
				refused.Add(1)
			} else if assert.NoError(t, err) {
				assert.Equal(t, i, got)
			}
		})
		assert.EqualValues(t, 1, refused.Load())
	}
}

func TestCallingBackIsRefusedOnlyWhileTheCallerWaits(t *testing.T) {
	onRuntimes(t, 2, func(i int, all []*nodeish.Runtime) {
		if i == 1 {
			return
		}
		callBack := func() (int, error) { return nodeish.Call(t.Context(), all[0], func() (int, error) { return 7, nil }) }
		_, err := nodeish.Call(t.Context(), all[1], callBack)
		assert.ErrorIs(t, err, nodeish.ErrDeadlock)

		release := all[0].Hold()
		_, err = nodeish.Call(t.Context(), all[1], func() (void, error) {
			all[1].NextTick(func() {
				defer release()
				got, err := callBack()
				assert.NoError(t, err)
				assert.Equal(t, 7, got)
			})
			return void{}, nil
		})
		assert.NoError(t, err)
	})
}
