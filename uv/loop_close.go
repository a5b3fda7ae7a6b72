package uv

import (
	"context"
	"fmt"
	"strings"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// Close ends the loop and unlocks its thread (uv_loop_close). It runs the
// functions already posted, closes every open handle and file, cancels the
// requests that can be cancelled, and waits for every remaining callback.
// Those callbacks get [ErrClosed] if they start anything new.
//
// A file-system request with no callback could not report [ECANCELED], so it is
// finished instead, along with the other requests of its file.
//
// It fails with [EBUSY] in a callback. Closing a closed loop does nothing.
func (l *Loop) Close() error { return l.CloseContext(context.Background()) }

// CloseContext is like [Loop.Close], but once ctx is done it stops waiting for requests
// that are stuck on the thread pool, such as a read of a FIFO that nobody writes to. The
// error then names them and wraps ctx's cause. The loop counts as closed, their
// callbacks never run, and its memory and descriptors are never freed, because those
// requests may still use them.
func (l *Loop) CloseContext(ctx context.Context) error {
	if !l.owned() {
		return nil
	}
	if err := l.checkDrivable("close"); err != nil {
		return err
	}
	if ctx == nil {
		return opError("close", "loop", refuse(EINVAL, "the context is nil"))
	}
	return l.close(ctx)
}

func (l *Loop) close(ctx context.Context) error {
	if !l.owned() {
		return nil
	}
	l.running = true
	l.inbox.seal()
	l.core.Enter(l.runPosted)
	l.shutAll()

	stopWaking := context.AfterFunc(ctx, l.wake)
	stuck := l.drain(ctx)
	stopWaking()
	l.inbox.disconnect()

	var err error
	if stuck {
		err = fmt.Errorf("gave up on %s: %w", l.listEntries(), context.Cause(ctx))
	} else {
		err = l.free()
	}
	l.core.Release()
	repanic(l.core.TakePanic())
	return opError("close", "loop", err)
}

func (l *Loop) shutAll() {
	l.closing = true
	l.freeSpareJobs()
	for e := range l.table.All() {
		e.shut()
	}
}

// drain runs the loop until every callback has run. Once ctx is done it goes on only
// while that needs no waiting for the pool, and reports whether requests are stuck
// there.
func (l *Loop) drain(ctx context.Context) (stuck bool) {
	for l.table.Len() > 0 || l.later.pending() {
		before := l.table.Len()
		if ctx.Err() == nil {
			l.core.Native.Run(cbridge.RunOnce)
			continue
		}
		l.core.Native.Run(cbridge.RunNoWait)
		if l.table.Len() == before && before > 0 && !l.hasClosingHandle() {
			return true
		}
	}
	return false
}

func (l *Loop) hasClosingHandle() bool {
	for e := range l.table.All() {
		if h, ok := e.(closable); ok && h.closesPromptly() {
			return true
		}
	}
	return false
}

func (l *Loop) listEntries() string {
	const most = 10
	var names []string
	for e := range l.table.All() {
		if len(names) == most {
			return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), l.table.Len()-most)
		}
		names = append(names, e.describe().String())
	}
	return strings.Join(names, ", ")
}

// abandon releases ports and files after runtime.Goexit. The lists on uv_run's
// stack are about to vanish, so the C loop can never run or be freed again.
func (l *Loop) abandon() {
	l.inbox.seal()
	l.inbox.disconnect()
	l.shutAll()
	l.core.Release()
}
