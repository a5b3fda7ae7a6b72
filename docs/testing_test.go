package docs_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/nodeish/nodeishtest"
)

func TestGivesUpAfterAnHour(t *testing.T) {
	nodeishtest.Run(t, func(rt *nodeish.Runtime) {
		start := rt.Now()
		_, err := nodeish.Timeout(rt, time.Hour, func() ([]byte, error) {
			for delay := time.Second; ; delay *= 2 {
				if data, err := nodefs.ReadFile(rt, "missing").Await(); err == nil {
					return data, nil
				}
				if _, err := rt.Sleep(delay).Await(); err != nil {
					return nil, err
				}
			}
		}).Await()
		if took := rt.Now().Sub(start); !errors.Is(err, context.DeadlineExceeded) || took != time.Hour {
			t.Fatalf("got %v after %v", err, took)
		}
	})
}
