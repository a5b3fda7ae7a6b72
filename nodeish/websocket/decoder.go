package websocket

import (
	"encoding/binary"
	"math"
	"unicode/utf8"
)

// rules are what a decoder holds the peer to.
type rules struct {
	masked   bool // every frame is, or else none
	compress bool
	limit    int // of a message
}

// A decoder turns bytes, split anywhere, into messages and control frames. It does no I/O.
type decoder struct {
	rules

	header     [longestHeader]byte
	headerSize int // of what has come; it stays while the payload is read
	inPayload  bool
	left       int // of the payload
	key        uint32

	control []byte // the payload of a control frame, which may come between fragments

	message    []byte
	kind       opcode // of the message; opContinuation between messages
	compressed bool
	checked    int // how much of a text is known to be UTF-8
}

// A unit is a whole message or a control frame. Its payload is the receiver's to keep.
type unit struct {
	op      opcode // opContinuation means that there is no unit yet
	payload []byte
}

// idle reports whether the decoder is between messages, and so holds nothing.
func (d *decoder) idle() bool { return d.headerSize == 0 && d.kind == opContinuation }

// next uses p up to the end of one frame at most. After a fault the decoder is useless.
func (d *decoder) next(p []byte) (u unit, rest []byte, fault *CloseError) {
	if !d.inPayload {
		p = d.fillHeader(p, 2)
		if d.headerSize < 2 {
			return unit{}, nil, nil
		}
		if fault = d.checkStart(); fault != nil {
			return unit{}, nil, fault
		}
		size := fullHeaderSize(d.header[1])
		if p = d.fillHeader(p, size); d.headerSize < size {
			return unit{}, nil, nil
		}
		if fault = d.beginPayload(); fault != nil {
			return unit{}, nil, fault
		}
	}
	n := min(len(p), d.left)
	if op := d.opcode(); op.isControl() {
		if d.control = d.appendPayload(d.control, p[:n]); !d.inPayload {
			u, d.control = unit{op, d.control}, nil
		}
		return u, p[n:], nil
	}
	d.message = d.appendPayload(d.message, p[:n])
	switch {
	case !d.inPayload && d.final():
		u, fault = d.finishMessage()
	case d.kind == opText && !d.compressed:
		fault = d.checkText(wholeRunes(d.message))
	}
	return u, p[n:], fault
}

func (d *decoder) opcode() opcode { return opcode(d.header[0] & opcodeBits) }
func (d *decoder) final() bool    { return d.header[0]&finalBit != 0 }

func (d *decoder) fillHeader(p []byte, size int) (rest []byte) {
	n := copy(d.header[d.headerSize:max(size, d.headerSize)], p)
	d.headerSize += n
	return p[n:]
}

func fullHeaderSize(second byte) int {
	size := 2
	switch second & lengthBits {
	case lengthIn16:
		size += 2
	case lengthIn64:
		size += 8
	}
	if second&maskedBit != 0 {
		size += 4
	}
	return size
}

// checkStart judges the first two bytes of a frame.
func (d *decoder) checkStart() *CloseError {
	op, first, second := d.opcode(), d.header[0], d.header[1]
	begins := op == opText || op == opBinary
	switch masked := second&maskedBit != 0; {
	case op > opBinary && op < opClose || op > opPong:
		return protocolError("a frame has a reserved opcode")
	case first&unusedBits != 0 || first&compressedBit != 0 && (!d.compress || !begins):
		return protocolError("a frame has a reserved bit set")
	case d.masked && !masked:
		return protocolError("a client's frame is not masked")
	case !d.masked && masked:
		return protocolError("a server's frame is masked")
	case op.isControl() && !d.final():
		return protocolError("a control frame is fragmented")
	case op.isControl() && second&lengthBits > longestShort:
		return protocolError("a control frame is longer than 125 bytes")
	case op == opContinuation && d.kind == opContinuation:
		return protocolError("a fragment continues no message")
	case begins && d.kind != opContinuation:
		return protocolError("a message begins inside another")
	}
	return nil
}

// beginPayload reads the rest of a header that is complete.
func (d *decoder) beginPayload() *CloseError {
	length, least := uint64(d.header[1]&lengthBits), uint64(0)
	switch length {
	case lengthIn16:
		length, least = uint64(binary.BigEndian.Uint16(d.header[2:])), longestShort+1
	case lengthIn64:
		length, least = binary.BigEndian.Uint64(d.header[2:]), math.MaxUint16+1
	}
	switch {
	case length > math.MaxInt64:
		return protocolError("a frame's length has its highest bit set")
	case length < least:
		return protocolError("a frame's length is not in its shortest form")
	}
	if op := d.opcode(); !op.isControl() {
		if op != opContinuation {
			d.kind, d.compressed = op, d.header[0]&compressedBit != 0
		}
		if length > uint64(d.wireLimit()-len(d.message)) {
			return tooLarge(d.limit)
		}
	}
	d.inPayload, d.left, d.key = true, int(length), 0
	if d.masked {
		d.key = binary.LittleEndian.Uint32(d.header[d.headerSize-4:])
	}
	return nil
}

// wireLimit allows for the little that deflate adds to data which it cannot shrink.
func (d *decoder) wireLimit() int {
	if !d.compressed {
		return d.limit
	}
	return d.limit + min(d.limit>>10+64, math.MaxInt-d.limit)
}

// appendPayload appends p, unmasked, and notes the end of the frame. The buffer grows
// with what has come, not with what the peer has announced.
func (d *decoder) appendPayload(b, p []byte) []byte {
	start := len(b)
	if len(p) > cap(b)-start {
		most := d.wireLimit() - start
		if d.final() {
			most = d.left
		}
		b = append(make([]byte, 0, start+min(max(len(p), start), most)), b...)
	}
	b = append(b, p...)
	d.key = applyMask(b[start:], d.key)
	if d.left -= len(p); d.left == 0 {
		d.inPayload, d.headerSize = false, 0
	}
	return b
}

func (d *decoder) finishMessage() (u unit, fault *CloseError) {
	if d.compressed {
		d.message, fault = inflate(d.message, d.limit)
	}
	if fault == nil && d.kind == opText {
		fault = d.checkText(len(d.message))
	}
	if fault == nil {
		u = unit{d.kind, d.message}
	}
	d.message, d.kind, d.checked = nil, opContinuation, 0
	return u, fault
}

func (d *decoder) checkText(end int) *CloseError {
	if !utf8.Valid(d.message[d.checked:end]) {
		return invalidData("a text message is not UTF-8")
	}
	d.checked = end
	return nil
}

// wholeRunes returns the length of text without a last character that more bytes could complete.
func wholeRunes(text []byte) int {
	for i := len(text) - 1; i >= 0 && i > len(text)-utf8.UTFMax; i-- {
		if !utf8.FullRune(text[i:]) {
			return i
		}
	}
	return len(text)
}
