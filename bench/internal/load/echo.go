//go:build linux

package load

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
)

type echo struct {
	message [64]byte
	awaited []byte
}

// NewEcho returns a protocol that sends 64 bytes, different each time, and
// expects them back.
func NewEcho() Protocol { return &echo{} }

func (e *echo) Request() ([]byte, int) {
	binary.LittleEndian.PutUint64(e.message[:], rand.Uint64())
	e.awaited = e.message[:]
	return e.awaited, 1
}

func (e *echo) Receive(p []byte) (whole bool, err error) {
	rest, ok := bytes.CutPrefix(e.awaited, p)
	if !ok {
		return false, fmt.Errorf("the server echoed %x in place of %x", p, e.awaited)
	}
	e.awaited = rest
	return len(rest) == 0, nil
}
