package child

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

// MaxMessageSize is the most bytes that a message may have as JSON.
const MaxMessageSize = 64 << 20

// A frame is one message on the pipe. It begins with a byte, the mark, that says whether
// a handle comes with it. The body's length follows in four bytes, and then the body.
const (
	markPlain, markHandle = 0xF5, 0xF6 // neither occurs in UTF-8
	headerSize            = 5
)

var errNotAFrame = errors.New("child: the channel carried something other than a message")

func encodeFrame(mark byte, body []byte) ([]byte, error) {
	if len(body) > MaxMessageSize {
		return nil, fmt.Errorf("child: a message has %d bytes, and may have %d: %w", len(body), MaxMessageSize, stream.ErrTooLarge)
	}
	header := append(make([]byte, 0, headerSize+len(body)), mark)
	return append(binary.BigEndian.AppendUint32(header, uint32(len(body))), body...), nil
}

type frame struct {
	bytes  []byte // from the mark on
	handle uv.Handle
	lost   error // why the handle is missing
}

func (f *frame) body() []byte { return f.bytes[headerSize:] }

// size is how many bytes the frame is known to need.
func (f *frame) size() uint64 {
	if len(f.bytes) < headerSize {
		return headerSize
	}
	return headerSize + uint64(binary.BigEndian.Uint32(f.bytes[1:]))
}

func (f *frame) complete() bool { return uint64(len(f.bytes)) == f.size() }

// fill takes the next part of the frame from p, which is not empty.
func (f *frame) fill(p []byte, pipe *uv.Pipe) (rest []byte, err error) {
	if len(f.bytes) == 0 {
		switch p[0] {
		case markPlain:
		case markHandle: // take it now: if it was lost, a later try would get the next frame's
			f.handle, f.lost = receiveHandle(pipe)
		default:
			return nil, errNotAFrame
		}
	}
	n := min(uint64(len(p)), f.size()-uint64(len(f.bytes)))
	f.bytes = append(f.bytes, p[:n]...)
	if f.size() > headerSize+MaxMessageSize {
		return nil, errNotAFrame
	}
	return p[n:], nil
}

// receiveHandle takes a handle that is known to have been sent. The system drops one
// only when no descriptor is free, so a missing one is reported as EMFILE even if there
// is room again by now.
func receiveHandle(pipe *uv.Pipe) (uv.Handle, error) {
	handle, err := pipe.ReceiveHandle()
	if errors.Is(err, uv.EAGAIN) && !errors.Is(err, uv.EMFILE) {
		err = fmt.Errorf("%w: %w", err, uv.EMFILE)
	}
	return handle, err
}

func (f *frame) discard() {
	if f.lost == nil && f.handle != nil {
		f.handle.Close(nil)
	}
	*f = frame{}
}
