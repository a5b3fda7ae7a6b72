package stream

import (
	"bytes"
	"slices"
)

// chunks is the data that waits for a consumer.
type chunks struct {
	putBack [][]byte // a stack, which is read before pushed
	pushed  [][]byte // oldest first
	size    int
}

// smallChunk is the size up to which waiting chunks are merged, so that a peer that sends
// single bytes cannot make the slice headers take far more memory than the high-water mark
// allows for data.
const smallChunk = 512

func (q *chunks) push(p []byte, borrowed bool) {
	q.size += len(p)
	switch last := len(q.pushed) - 1; {
	case !borrowed:
		q.pushed = append(q.pushed, slices.Clip(p))
	case last >= 0 && len(q.pushed[last]) < smallChunk:
		q.pushed[last] = append(q.pushed[last], p...)
	default:
		q.pushed = append(q.pushed, bytes.Clone(p))
	}
}

func (q *chunks) unshift(p []byte) {
	q.size += len(p)
	q.putBack = append(q.putBack, p)
}

// take removes the first chunk, or with a positive limit no more than that of it.
func (q *chunks) take(limit int) (p []byte) {
	if last := len(q.putBack) - 1; last >= 0 {
		p, q.putBack[last], q.putBack = q.putBack[last], nil, q.putBack[:last]
	} else {
		p, q.pushed[0], q.pushed = q.pushed[0], nil, q.pushed[1:]
	}
	q.size -= len(p)
	if limit > 0 && limit < len(p) {
		q.unshift(p[limit:])
		return p[:limit:limit]
	}
	return p
}
