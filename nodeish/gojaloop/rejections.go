package gojaloop

import (
	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// rejections tracks the script's promises that were rejected with no handler.
type rejections struct {
	pending []*goja.Promise // in order of rejection; some have been handled since
	// unreported holds those that are neither handled nor reported yet.
	unreported  map[*goja.Promise]nodeish.Scope
	handledLate []*goja.Promise
}

func (l *Loop) trackRejection(p *goja.Promise, operation goja.PromiseRejectionOperation) {
	r := &l.rejections
	if operation == goja.PromiseRejectionReject {
		if r.unreported == nil {
			r.unreported = map[*goja.Promise]nodeish.Scope{}
		}
		r.pending, r.unreported[p] = append(r.pending, p), l.rt.Scope()
		return
	}
	if _, inTime := r.unreported[p]; !inTime {
		r.handledLate = append(r.handledLate, p)
		return
	}
	delete(r.unreported, p)
	if last := len(r.pending) - 1; last >= 0 && r.pending[last] == p {
		r.pending[last], r.pending = nil, r.pending[:last] // keeps the list short in a loop of awaits
	}
}

func (l *Loop) reportRejections() (reported bool) {
	r := &l.rejections
	for len(r.handledLate) > 0 && l.running() {
		p := r.handledLate[0]
		r.handledLate[0], r.handledLate = nil, r.handledLate[1:]
		reported = true
		l.callHook("rejectionHandled", l.vm.ToValue(p))
	}
	if len(r.pending) == 0 {
		return reported
	}

	// The list is fixed before the first listener runs, which may handle the rest.
	type rejection struct {
		promise *goja.Promise
		scope   nodeish.Scope
	}
	var taken []rejection
	for _, p := range r.pending {
		if scope, ok := r.unreported[p]; ok {
			taken = append(taken, rejection{p, scope})
		}
	}
	r.pending = nil
	reported = reported || len(taken) > 0
	defer func() { // a listener's throw drops the rest
		for _, each := range taken {
			delete(r.unreported, each.promise)
			l.callHook("rejectionDropped", l.vm.ToValue(each.promise))
		}
	}()
	for len(taken) > 0 && l.running() {
		each := taken[0]
		taken = taken[1:]
		delete(r.unreported, each.promise)
		each.scope.Restore()
		unheard := l.callHook("unhandledRejection", each.promise.Result(), l.vm.ToValue(each.promise))
		if !goja.IsUndefined(unheard) {
			l.rt.ReportUncaught(&nodeish.RejectionError{Err: l.newError(unheard, nil), Promise: each.promise})
		}
	}
	return reported
}
