//go:build unix

package main

/*
#include <stdlib.h>
#include "glue.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime/cgo"
	"strings"
	"unsafe"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// A Reply is the server's answer to a command. At most one field is set.
type Reply struct {
	Text     string // a string or a status
	Int      int64
	Elements []Reply
	Nil      bool
	Err      error // a [ServerError]; only in an element, since Do rejects otherwise
}

// A ServerError is an error reply. The connection goes on after one.
type ServerError string

// Error returns the server's text.
func (e ServerError) Error() string { return string(e) }

// A command waits in hiredis for its reply.
type command struct {
	client *Client
	op     *nodeish.Operation[Reply]
	scope  nodeish.Scope
}

// Do sends a command, and returns a promise for its reply. Commands need not wait
// for each other, and settle in the order sent. If the current context ends first,
// the promise rejects, and the reply is dropped when it comes.
//
// It refuses commands with more than one reply, such as SUBSCRIBE.
func (c *Client) Do(name string, args ...string) *nodeish.Promise[Reply] {
	op := nodeish.NewOperation[Reply](c.rt)
	switch {
	case !op.Pending():
	case c.err != nil:
		op.Settle(Reply{}, c.err)
	case hasManyReplies(name):
		op.Settle(Reply{}, fmt.Errorf("%s has more replies than a promise can hold", name))
	default:
		c.send(&command{c, op, c.rt.Scope()}, append([]string{name}, args...))
	}
	return op.Promise()
}

func hasManyReplies(name string) bool {
	name = strings.ToUpper(name)
	// This takes in the variants, such as PSUBSCRIBE and PSYNC.
	return strings.Contains(name, "SUBSCRIBE") || strings.Contains(name, "MONITOR") || strings.HasSuffix(name, "SYNC")
}

func (c *Client) send(cmd *command, words []string) {
	argv, lengths := make([]*C.char, len(words)), make([]C.size_t, len(words))
	for i, word := range words {
		argv[i], lengths[i] = C.CString(word), C.size_t(len(word))
		defer C.free(unsafe.Pointer(argv[i]))
	}
	handle := cgo.NewHandle(cmd)
	if C.send_command(c.connection, C.uintptr_t(handle), C.int(len(words)), &argv[0], &lengths[0]) != C.REDIS_OK {
		handle.Delete()
		cmd.op.Settle(Reply{}, errors.New("hiredis could not queue the command"))
	}
}

// goReplied is called once for each command, with no reply if the connection has ended.
//
//export goReplied
func goReplied(handle C.uintptr_t, raw *C.redisReply) {
	cmd := cgo.Handle(handle).Value().(*command)
	cgo.Handle(handle).Delete()
	var reply Reply
	if raw != nil {
		reply = copyReply(raw)
	} else {
		reply.Err = cmd.client.lost()
	}
	// Enter makes this one of the loop's own callbacks: whatever awaits the reply
	// resumes before Enter returns, and so before the next reply is looked at.
	_ = cmd.client.rt.Enter(cmd.scope, func() { cmd.op.Settle(reply, reply.Err) })
}

// copyReply copies all that it needs, because hiredis frees raw after the callback.
func copyReply(raw *C.redisReply) (reply Reply) {
	switch raw._type {
	case C.REDIS_REPLY_NIL:
		reply.Nil = true
	case C.REDIS_REPLY_INTEGER:
		reply.Int = int64(raw.integer)
	case C.REDIS_REPLY_ERROR:
		reply.Err = ServerError(C.GoString(raw.str))
	case C.REDIS_REPLY_ARRAY:
		for _, element := range unsafe.Slice(raw.element, raw.elements) {
			reply.Elements = append(reply.Elements, copyReply(element))
		}
	default:
		reply.Text = string(unsafe.Slice((*byte)(unsafe.Pointer(raw.str)), raw.len))
	}
	return reply
}
