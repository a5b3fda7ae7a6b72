package nodehttp

import (
	"context"
)

// A requestLife says how far a request has come. A request has a requestLife of its own only
// if Context was called, it was aborted, or it asks for an upgrade.
type requestLife struct {
	cause  error // why the request is over, or nil
	ctx    context.Context
	cancel context.CancelCauseFunc
	offer  *upgradeOffer // set while the socket is with the listeners of an upgrade
}

// answered is the extras of every request that ended well without having needed extras of
// its own. Sharing it saves an allocation. It is never changed.
var answered = &incomingExtras{life: &requestLife{cause: context.Canceled}}

func (req *Request) needLife() *requestLife {
	extras := req.needExtras()
	if extras.life == nil {
		extras.life = &requestLife{}
	}
	return extras.life
}

// Context returns a child of the connection's context that ends when the client
// leaves or is cut off, with a cause that matches [ErrAborted], or else once the
// request and its response are over. After an upgrade or a Hijack it ends when the
// socket closes.
//
// The context is made by the first call, and is not the current context: give it to
// [nodeish.Runtime.RunWith], so that whatever the handler awaits ends with it. Call Context
// on the loop, but the result may go to any goroutine.
func (req *Request) Context() context.Context {
	destroyed := req.socket.Destroyed() // panics on another goroutine
	life := req.needLife()
	if life.ctx != nil {
		return life.ctx
	}
	life.ctx, life.cancel = context.WithCancelCause(req.socket.Scope().Context())
	switch {
	case life.cause != nil:
		life.cancel(life.cause)
	case destroyed:
		life.end(aborted(req.socket.Err()))
	case life.offer != nil:
		life.offer.unwatch = req.socket.OnClose(func() { life.end(aborted(req.socket.Err())) })
	}
	return life.ctx
}

func (life *requestLife) end(cause error) {
	if life.cause == nil {
		if life.cause = cause; life.cancel != nil {
			life.cancel(cause)
		}
	}
}

// completed ends the context of an exchange that went well.
func (x *exchange) completed() {
	if x.req.extras == nil {
		x.req.extras = answered
		return
	}
	switch life, body := x.req.extras.life, x.res.body; {
	case life == nil:
		x.req.extras.life = answered.life
	case body != nil && !body.stream.Closed(): // a Pipe under the context may still wait for the finish
		body.stream.OnClose(func() { life.end(context.Canceled) })
	default:
		life.end(context.Canceled)
	}
}

// interrupt tells all who work on the exchange that its connection is of no more use.
func (x *exchange) interrupt(err error) {
	x.abort(err)
	if call := x.res.call(); call != nil && !call.over {
		call.fail(err)
	}
	if x.res.ended && (x.req.Complete() || x.discarding) {
		x.completed()
	} else {
		x.req.needLife().end(err)
	}
}
