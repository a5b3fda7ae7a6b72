package nodeish_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// A context ends its children one by one. The more it has, the likelier a runtime
// would be to wake before its own context has ended, and to go back to sleep.
func TestCancellingEndsEveryRuntimeOfABusyContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for range 100_000 {
		_, stop := context.WithCancel(ctx)
		t.Cleanup(stop)
	}
	var started, ended sync.WaitGroup
	for range 16 {
		started.Add(1)
		ended.Go(func() {
			err := nodeish.Run(ctx, func(rt *nodeish.Runtime) {
				rt.SetTimeout(time.Minute, func() {})
				rt.SetImmediate(started.Done)
			})
			if !errors.Is(err, context.Canceled) {
				t.Errorf("Run returned %v", err)
			}
		})
	}
	started.Wait()
	begun := time.Now()
	cancel()
	ended.Wait()
	if time.Since(begun) > 30*time.Second {
		t.Error("a runtime noticed the cancellation only when its timer was due")
	}
}
