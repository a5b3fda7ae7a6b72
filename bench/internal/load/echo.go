//go:build linux

package load

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
)

const messageSize = 64

// awaited is the rest of a reply whose bytes are all known.
type awaited []byte

func (a *awaited) Receive(p []byte) (whole bool, err error) {
	rest, ok := bytes.CutPrefix(*a, p)
	if !ok {
		return false, fmt.Errorf("the server replied %.80q in place of %.80q", p, []byte(*a))
	}
	*a = rest
	return len(rest) == 0, nil
}

type echo struct {
	message []byte
	awaited
}

// NewEcho returns a protocol that sends a line of 64 bytes, different each time, and
// expects it back.
func NewEcho() Protocol {
	return &echo{message: append(bytes.Repeat([]byte("."), messageSize-1), '\n')}
}

func (e *echo) Request() ([]byte, int) {
	vary(e.message)
	e.awaited = e.message
	return e.message, 1
}

// vary puts random digits at the start of a message, so that a stale reply is noticed.
func vary(message []byte) {
	var random [8]byte
	binary.LittleEndian.PutUint64(random[:], rand.Uint64())
	hex.Encode(message, random[:])
}
