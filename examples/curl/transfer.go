//go:build unix

package main

/*
#include <stdlib.h>
#include "glue.h"
*/
import "C"

import (
	"cmp"
	"errors"
	"io"
	"runtime/cgo"
	"strings"
	"unsafe"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// An Error is a failure that libcurl reports.
type Error struct {
	Code    int // a CURLcode
	Message string
}

// Error returns libcurl's message.
func (e *Error) Error() string { return e.Message }

// A transfer is one download.
type transfer struct {
	client  *Client
	self    cgo.Handle
	easy    unsafe.Pointer
	message *C.char // where libcurl describes a failure
	op      *nodeish.Operation[int64]
	scope   nodeish.Scope

	body     io.Writer
	written  int64
	writeErr error
}

// Get downloads an HTTP or HTTPS URL into body, and returns a promise for the number
// of bytes. It follows redirects, and rejects on a status of 400 or more. If the
// current context ends, the download stops and the promise rejects. To stop one that
// is still looking up its host, libcurl may block the loop until the answer comes.
//
// body is written on the loop, under the current context, and must not block or
// await. Its error or panic rejects the promise. It is inside libcurl's callback,
// so it can begin another download only through NextTick.
func (c *Client) Get(url string, body io.Writer) *nodeish.Promise[int64] {
	op := nodeish.NewOperation[int64](c.rt)
	switch {
	case !op.Pending():
	case c.closed:
		op.Settle(0, ErrClosed)
	case strings.ContainsRune(url, 0):
		op.Settle(0, errors.New("the URL has a NUL byte"))
	default:
		t := &transfer{client: c, op: op, scope: c.rt.Scope(), body: body}
		op.OnCancel(t.release)
		if err := t.start(url); err != nil {
			t.finish(err)
		}
	}
	return op.Promise()
}

func (t *transfer) start(url string) error {
	t.self, t.easy, t.message = cgo.NewHandle(t), C.curl_easy_init(), (*C.char)(C.malloc(C.CURL_ERROR_SIZE))
	*t.message = 0
	t.client.transfers[t.easy] = t

	cURL := C.CString(url)
	defer C.free(unsafe.Pointer(cURL))
	if err := t.errorOf(C.set_up_easy(t.easy, cURL, C.uintptr_t(t.self), t.message)); err != nil {
		return err
	}
	return t.client.errorOf(C.curl_multi_add_handle(t.client.multi, t.easy))
}

func (t *transfer) finish(err error) {
	t.release()
	t.op.Settle(t.written, err)
}

func (t *transfer) release() {
	delete(t.client.transfers, t.easy)
	C.curl_multi_remove_handle(t.client.multi, t.easy)
	C.curl_easy_cleanup(t.easy)
	C.free(unsafe.Pointer(t.message))
	t.self.Delete()
}

func (t *transfer) errorOf(code C.CURLcode) error {
	if code == C.CURLE_OK || t.writeErr != nil {
		return t.writeErr
	}
	return &Error{int(code), cmp.Or(C.GoString(t.message), C.GoString(C.curl_easy_strerror(code)))}
}

// goWrite stops the download by returning less than length.
//
//export goWrite
func goWrite(handle C.uintptr_t, data *C.char, length C.size_t) C.size_t {
	t := cgo.Handle(handle).Value().(*transfer)
	rt, n := t.client.rt, 0
	// Go called libcurl, which is calling back. So the ticks and microtasks that the
	// writer queues wait until that outer call has returned.
	refused := rt.Enter(t.scope, func() {
		// The copy keeps a writer that holds on to the slice away from libcurl's memory.
		chunk := C.GoBytes(unsafe.Pointer(data), C.int(length))
		if panicked := rt.Try(func() { n, t.writeErr = t.body.Write(chunk) }); panicked != nil {
			t.writeErr = panicked
		}
	})
	t.written += int64(n)
	if t.writeErr = cmp.Or(t.writeErr, refused); t.writeErr != nil {
		return 0
	}
	return C.size_t(n)
}
