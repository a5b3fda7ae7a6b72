package nodeish

import (
	"slices"

	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// rejections tracks the promises that were rejected with no handler.
type rejections struct {
	pending                []rejection // may have been handled since
	handledLate            []*RejectionError
	onUnhandled, onHandled Event[*RejectionError]
}

type rejection struct {
	state   *promiseState
	promise any
	scope   *loopcore.Scope
}

// OnUnhandledRejection calls f once for each promise that is rejected and has no
// handler by the end of the checkpoint ('unhandledRejection'). With no such
// listener, the rejection is an uncaught error.
func (rt *Runtime) OnUnhandledRejection(f func(*RejectionError)) (remove func()) {
	return rt.rejections.onUnhandled.On(rt, f)
}

// OnRejectionHandled calls f when a promise that was reported as unhandled gains
// a handler, with the same value as that report ('rejectionHandled').
func (rt *Runtime) OnRejectionHandled(f func(*RejectionError)) (remove func()) {
	return rt.rejections.onHandled.On(rt, f)
}

func (r *rejections) waiting() bool { return len(r.pending) > 0 || len(r.handledLate) > 0 }

// noteHandled is called when a rejected promise gains its first handler.
func (r *rejections) noteHandled(s *promiseState) {
	if s.report != nil {
		r.handledLate = append(r.handledLate, s.report)
	} else if last := len(r.pending) - 1; last >= 0 && r.pending[last].state == s {
		r.pending[last] = rejection{} // the usual case, which keeps the list short
		r.pending = r.pending[:last]
	}
}

// reportRejections is the last step of a checkpoint.
func (rt *Runtime) reportRejections() (reported bool) {
	r := &rt.rejections
	for len(r.handledLate) > 0 {
		report := r.handledLate[0]
		r.handledLate[0], r.handledLate = nil, r.handledLate[1:]
		reported = true
		rt.core.Current = rt.core.Root
		notify(rt, &r.onHandled, report)
	}
	taken := slices.DeleteFunc(r.pending, func(each rejection) bool { return each.state.handled })
	r.pending = nil
	for _, each := range taken {
		if rt.stopped() {
			break
		}
		reported = true
		rest := each.state.ownRest()
		rest.report = &RejectionError{Err: each.state.reason(), Promise: each.promise, Site: rest.site}
		rt.core.Current = each.scope
		if r.onUnhandled.Len() == 0 {
			rt.ReportUncaught(rest.report)
		} else {
			notify(rt, &r.onUnhandled, rest.report)
		}
	}
	return rt.engine != nil && !rt.stopped() && rt.engine.ReportRejections() || reported
}
