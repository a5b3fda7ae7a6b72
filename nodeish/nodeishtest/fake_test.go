package nodeishtest_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodeishtest"
)

// A fakeT records failures, and ends its goroutine as a testing.T does.
type fakeT struct {
	testing.TB
	messages []string
	returned bool
}

func (t *fakeT) Helper() {}

func (t *fakeT) Name() string { return "fake" }

func (t *fakeT) Errorf(format string, args ...any) {
	t.messages = append(t.messages, fmt.Sprintf(format, args...))
}

func (t *fakeT) FailNow() { runtime.Goexit() }

func (t *fakeT) Fatal(args ...any) {
	t.Errorf("%s", fmt.Sprint(args...))
	t.FailNow()
}

func (t *fakeT) report() string { return strings.Join(t.messages, "\n") }

// runFake runs a test that may fail.
func runFake(f func(*fakeT, *nodeish.Runtime), options ...nodeish.Option) *fakeT {
	t := &fakeT{}
	done := make(chan struct{})
	go func() {
		defer close(done)
		nodeishtest.Run(t, func(rt *nodeish.Runtime) { f(t, rt) }, options...)
		t.returned = true
	}()
	<-done
	return t
}
