package websocket

import (
	"crypto/rand"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// An opcode is the kind of a frame (RFC 6455, section 5.2).
type opcode byte

const (
	opContinuation opcode = 0
	opText         opcode = 1
	opBinary       opcode = 2
	opClose        opcode = 8
	opPing         opcode = 9
	opPong         opcode = 10
)

func (op opcode) isControl() bool { return op >= opClose }

// The parts of a frame's first byte, and then of its second.
const (
	finalBit      = 0x80
	compressedBit = 0x40
	unusedBits    = 0x30
	opcodeBits    = 0x0f

	maskedBit  = 0x80
	lengthBits = 0x7f
)

const (
	longestShort  = 125 // a length that fits in the second byte, as a control frame's must
	lengthIn16    = 126 // in place of a length: two bytes of it follow
	lengthIn64    = 127 // eight follow
	longestHeader = 14
	longestReason = longestShort - 2
)

// A framing is how one end writes its frames.
type framing struct {
	masked       bool
	fragmentSize int // zero for no limit
}

// appendMessage appends the frames of a message. kind is its opcode, perhaps with compressedBit.
func (f framing) appendMessage(b []byte, kind byte, payload []byte) []byte {
	for 0 < f.fragmentSize && f.fragmentSize < len(payload) {
		b = f.appendFrame(b, kind, payload[:f.fragmentSize])
		kind, payload = byte(opContinuation), payload[f.fragmentSize:]
	}
	return f.appendFrame(b, finalBit|kind, payload)
}

func (f framing) appendFrame(b []byte, first byte, payload []byte) []byte {
	start := len(b)
	b = appendHeader(slices.Grow(b, longestHeader+len(payload)), first, len(payload))
	if !f.masked {
		return append(b, payload...)
	}
	var key [4]byte
	_, _ = rand.Read(key[:]) // it never fails
	b[start+1] |= maskedBit
	b = append(append(b, key[:]...), payload...)
	applyMask(b[len(b)-len(payload):], binary.LittleEndian.Uint32(key[:]))
	return b
}

func appendHeader(b []byte, first byte, length int) []byte {
	switch {
	case length <= longestShort:
		return append(b, first, byte(length))
	case length <= math.MaxUint16:
		return binary.BigEndian.AppendUint16(append(b, first, lengthIn16), uint16(length))
	default:
		return binary.BigEndian.AppendUint64(append(b, first, lengthIn64), uint64(length))
	}
}

// applyMask masks or unmasks p in place. The key's lowest byte meets p's first. It
// returns the key for the bytes that follow p.
func applyMask(p []byte, key uint32) uint32 {
	if key == 0 {
		return 0
	}
	for wide := uint64(key)<<32 | uint64(key); len(p) >= 8; p = p[8:] {
		binary.LittleEndian.PutUint64(p, binary.LittleEndian.Uint64(p)^wide)
	}
	for i := range p {
		p[i] ^= byte(key)
		key = bits.RotateLeft32(key, -8)
	}
	return key
}

func closePayload(code CloseCode, reason string) []byte {
	if code == CloseNoStatus {
		return nil
	}
	return append(binary.BigEndian.AppendUint16(nil, uint16(code)), reason...)
}

// parseClose returns what a Close frame says, or what is wrong with it.
func parseClose(payload []byte) *CloseError {
	switch len(payload) {
	case 0:
		return &CloseError{Code: CloseNoStatus}
	case 1:
		return protocolError("a Close frame has half a code")
	}
	switch code, reason := CloseCode(binary.BigEndian.Uint16(payload)), payload[2:]; {
	case !code.sendable():
		return protocolError("a Close frame has a code that is not allowed")
	case !utf8.Valid(reason):
		return invalidData("a Close frame's reason is not UTF-8")
	default:
		return &CloseError{Code: code, Reason: string(reason)}
	}
}
