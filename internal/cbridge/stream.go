package cbridge

/*
#cgo noescape uvgo_try_write
#cgo nocallback uvgo_try_write
#cgo noescape uvgo_try_writev
#cgo nocallback uvgo_try_writev
#cgo nocallback uvgo_write_new
#cgo noescape uvgo_write
#cgo nocallback uvgo_write
#cgo nocallback uvgo_write_queue_size
#include "stream.h"
*/
import "C"

import "unsafe"

// maxVectors is how many buffers one system call is offered.
const maxVectors = 1024

type vector = C.uvgo_vector

// ReadStart is uv_read_start, into the loop's read buffer.
func (h Handle) ReadStart() int { return int(C.uvgo_read_start(C.uintptr_t(h))) }

// Readable returns the TCP streams of an [EventReadable]. libuv has not read them:
// the receiver must, unless a callback has stopped or closed one meanwhile.
func (e Event) Readable() []ID { return unsafe.Slice((*ID)(e.detail), e.Status) }

// ReadStop is uv_read_stop.
func (h Handle) ReadStop() int { return int(C.uvgo_read_stop(C.uintptr_t(h))) }

// Readable is uv_is_readable.
func (h Handle) Readable() bool { return C.uvgo_is_readable(C.uintptr_t(h)) != 0 }

// Writable is uv_is_writable.
func (h Handle) Writable() bool { return C.uvgo_is_writable(C.uintptr_t(h)) != 0 }

// TryWrite is uv_try_write.
func (h Handle) TryWrite(p []byte) int {
	return int(C.uvgo_try_write(C.uintptr_t(h), cBytes(p), C.size_t(len(p))))
}

// TryWritev is uv_try_write with several buffers, not all of them empty.
func (h Handle) TryWritev(l *Loop, bufs [][]byte) int {
	vectors := l.vectors[:0]
	for _, p := range bufs {
		if len(p) > 0 && len(vectors) < maxVectors {
			l.vectorPins.Pin(&p[0])
			vectors = append(vectors, vector{base: cBytes(p), size: C.size_t(len(p))})
		}
	}
	written := C.uvgo_try_writev(C.uintptr_t(h), unsafe.SliceData(vectors), C.uint(len(vectors)))
	clear(vectors)
	l.vectors = vectors
	l.vectorPins.Unpin()
	return int(written)
}

// Write is uv_write of a copy of bufs without their first skip bytes, which
// leaves size. If passed is not zero it is uv_write2, and sends that handle too.
func (h Handle) Write(id ID, bufs [][]byte, skip, size int, passed Handle) int {
	block := C.uvgo_write_new(C.size_t(size))
	if block == nil {
		return ENOMEM
	}
	rest := unsafe.Slice((*byte)(unsafe.Pointer(block)), size)
	for _, p := range bufs {
		skipped := min(skip, len(p))
		skip -= skipped
		rest = rest[copy(rest, p[skipped:]):]
	}
	return int(C.uvgo_write(C.uintptr_t(h), C.uintptr_t(id), block, C.size_t(size), C.uintptr_t(passed)))
}

// Shutdown is uv_shutdown.
func (h Handle) Shutdown(id ID) int { return int(C.uvgo_shutdown(C.uintptr_t(h), C.uintptr_t(id))) }

// WriteQueueSize is uv_stream_get_write_queue_size.
func (h Handle) WriteQueueSize() int { return int(C.uvgo_write_queue_size(C.uintptr_t(h))) }
