package uv

import "github.com/uvgo-dev/uvgo/internal/cbridge"

// TrySendFile is TryWrite of up to count bytes of source, from offset on, which
// the system copies by itself (sendfile). It runs on the pool, because the disk may
// be slow. Write nothing until done, which may be nil, has run.
//
// A short count, even zero, is not an error: send the next bytes with ReadAt and
// Write, which waits for room and reports any failure. The count is always zero
// except on Linux. While earlier writes are queued, the call fails with [EBUSY].
func (t *TCP) TrySendFile(source *File, offset, count int64, done func(n int64, err error)) (Request, error) {
	err := firstError(t.checkWrite(0), checkRange(offset, 0), checkSize(count))
	if err == nil {
		err = t.loop.checkSource(source)
	}
	if err == nil && !t.canSendNow() {
		err = refuse(EBUSY, "the stream is connecting or has writes queued")
	}
	var socket cbridge.Descriptor
	if err == nil {
		socket, err = t.duplicate() // the handle may close, and its number be reused, while the pool has it
	}
	if err != nil {
		return Request{}, t.fail("sendfile", err)
	}
	call := cbridge.Call{Op: cbridge.OpTrySendFile, Socket: socket, Offset: offset, Size: min(count, MaxBufferSize)}
	request, err := source.submit(&call, socketOutcome{done, socket}, nil)
	if err != nil {
		socket.Close()
	}
	return request, err
}

// A socketOutcome owns the duplicate of a socket.
type socketOutcome struct {
	sendOutcome
	socket cbridge.Descriptor
}

func (o socketOutcome) deliver(j *job, status int64, err error) {
	o.socket.Close()
	o.sendOutcome.deliver(j, status, err)
}
