package stream

import (
	"cmp"
	"context"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// Pipe copies src to dst with backpressure, and then ends dst (stream.pipeline).
// The promise is fulfilled once dst has finished. If either stream fails or
// closes early, or the current context ends, both are destroyed and the promise
// rejects; that is then the only report of the error that needs handling.
func Pipe(dst Writable, src Readable) *nodeish.Promise[nodeish.Void] {
	return startPipe(dst, src, true)
}

// Copy is like [Pipe], but neither ends nor destroys dst, so that more can be
// written to it ({end: false}). The promise is fulfilled once the bytes have gone.
func Copy(dst Writable, src Readable) *nodeish.Promise[nodeish.Void] {
	return startPipe(dst, src, false)
}

type pipe struct {
	op           *nodeish.Operation[nodeish.Void]
	dst          Writable
	src          Readable
	ownsDst      bool
	over         bool
	release      func() // set while dst is full
	onSrc, onDst removers
}

// removers undoes a set of On… calls.
type removers []func()

func (r *removers) removeAll() {
	for _, remove := range *r {
		remove()
	}
	*r = nil
}

func startPipe(dst Writable, src Readable, ownsDst bool) *nodeish.Promise[nodeish.Void] {
	rt := src.Runtime()
	ctx := rt.Context()
	p := &pipe{op: nodeish.NewOperation[nodeish.Void](rt), dst: dst, src: src, ownsDst: ownsDst}
	switch {
	case !p.op.Pending():
		p.fail(cmp.Or(context.Cause(ctx), nodeish.ErrClosed))
	case src.Destroyed() && !src.ReadableEnded():
		p.fail(cmp.Or(src.Err(), ErrPrematureClose))
	case dst.Destroyed():
		p.fail(cmp.Or(dst.Err(), ErrDestroyed))
	case dst.WritableEnded():
		p.fail(ErrWriteAfterEnd)
	default:
		p.op.OnCancel(func() { p.fail(context.Cause(ctx)) })
		p.start()
	}
	return p.op.Promise()
}

func (p *pipe) start() {
	dst, src := p.dst, p.src
	closedEarly := func() { p.fail(ErrPrematureClose) }
	p.onDst = removers{dst.OnError(p.fail), dst.OnClose(closedEarly), dst.OnDrain(p.unblock), dst.OnFinish(p.finished)}
	if src.ReadableEnded() {
		p.ended()
		return
	}
	if dst.NeedsDrain() {
		p.release = src.Hold()
	}
	p.onSrc = removers{src.OnError(p.fail), src.OnClose(closedEarly), src.OnEnd(p.ended), src.OnData(p.write)}
	src.Resume()
}

func (p *pipe) write(chunk []byte) {
	if !p.over && !p.dst.Write(chunk) && p.release == nil {
		p.release = p.src.Hold()
	}
}

func (p *pipe) unblock() {
	if p.release != nil {
		p.release()
		p.release = nil
	}
}

func (p *pipe) ended() {
	p.onSrc.removeAll()
	if p.ownsDst {
		p.dst.End()
		return
	}
	p.dst.Flush().OnSettled(func(_ nodeish.Void, err error) {
		if err != nil {
			p.fail(err)
		} else {
			p.settle(nil)
		}
	})
}

func (p *pipe) finished() {
	if p.src.ReadableEnded() {
		p.settle(nil)
	} else {
		p.fail(ErrPrematureClose)
	}
}

func (p *pipe) settle(err error) {
	p.over = true
	p.onSrc.removeAll()
	p.onDst.removeAll()
	p.unblock()
	p.op.Settle(nodeish.Void{}, err)
}

func (p *pipe) fail(err error) {
	if p.over {
		return
	}
	p.settle(err)
	destroyQuietly(p.src, err)
	if p.ownsDst || p.dst.Destroyed() {
		destroyQuietly(p.dst, err)
	}
}

// destroyQuietly destroys s with an error that is being reported elsewhere.
func destroyQuietly(s Stream, err error) {
	s.OnError(func(error) {})
	s.Destroy(err)
}
