//go:build linux

package load

import (
	"fmt"
	"math/rand/v2"
)

// A batch is some of Redis's commands, and their replies.
type batch struct{ commands, replies []byte }

type redis struct {
	next, repeated batch
	pipelined      int
	awaited
}

// RedisSet returns a protocol that sets pipelined keys of its own to values of 64 bytes.
func RedisSet(pipelined int) func() Protocol {
	return func() Protocol {
		sets, _ := redisBatches(pipelined)
		return &redis{next: sets, repeated: sets, pipelined: pipelined}
	}
}

// RedisGet is like [RedisSet] for its first request, and gets those keys from then on.
func RedisGet(pipelined int) func() Protocol {
	return func() Protocol {
		sets, gets := redisBatches(pipelined)
		return &redis{next: sets, repeated: gets, pipelined: pipelined}
	}
}

func redisBatches(keys int) (sets, gets batch) {
	for range keys {
		key := fmt.Sprintf("$16\r\n%016x\r\n", rand.Uint64())
		value := fmt.Sprintf("$64\r\n%064d\r\n", rand.Uint64())
		sets.commands = append(sets.commands, "*3\r\n$3\r\nSET\r\n"+key+value...)
		sets.replies = append(sets.replies, "+OK\r\n"...)
		gets.commands = append(gets.commands, "*2\r\n$3\r\nGET\r\n"+key...)
		gets.replies = append(gets.replies, value...)
	}
	return sets, gets
}

func (r *redis) Request() ([]byte, int) {
	sent := r.next
	r.next, r.awaited = r.repeated, sent.replies
	return sent.commands, r.pipelined
}
