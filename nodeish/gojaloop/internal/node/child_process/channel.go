package childprocess

import (
	"bytes"
	"encoding/binary"
	"math"
	"syscall"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/uv"
)

const (
	// maxMessage is about the longest string that Node has. A peer that sends more is cut off.
	maxMessage = 512 << 20
	// lengthSize is the size of the number before each message that is not a line.
	lengthSize = 4
)

// A channel carries messages between a parent and a child. It is no net.Socket, which a
// failed write would destroy along with the last messages of a child that has exited.
type channel struct {
	*binding
	pipe    *uv.Pipe
	partial []byte
	framed  bool // each message follows its length, instead of being a line
	writes  int
	closed  func() // set once the script has asked to close
}

func (b *binding) openParentChannel(a host.Args) goja.Value {
	b.Require(b.Grants.ChildProcesses, "ChildProcess", "")
	var end syscall.Conn
	if fd := int(a.Int(0, 0, math.MaxInt32)); fd > 2 {
		inherited, err := uv.InheritedDescriptor(fd)
		if err != nil {
			return goja.Null()
		}
		defer inherited.Close()
		end = inherited
	} else if file, err := b.Files.Descriptor(fd); err == nil && file.Disk() != nil {
		end = file.Disk()
	}
	pipe, err := uv.AdoptIPCPipe(b.RT.Loop(), end)
	if err != nil {
		return goja.Null()
	}
	return host.Wrap(b.Host, &channel{binding: b, pipe: pipe})
}

func listen(a host.Args) goja.Value {
	c, onMessages, onEnd := host.Unwrap[*channel](a, 0), a.Function(2), a.Function(3)
	c.framed = a.Bool(1)
	split := c.splitLines
	if c.framed {
		split = c.splitFrames
	}
	c.Throw(c.pipe.ReadStart(func(p []byte, err error) {
		if err != nil || len(c.partial) > maxMessage {
			c.partial = nil
			c.pipe.Close(nil)
			c.call(onEnd)
			return
		}
		c.dropHandles()
		if messages := split(p); len(messages) > 0 {
			c.call(onMessages, c.VM.NewArray(messages...))
		}
	}))
	return nil
}

// splitLines returns the lines that p completes, and keeps the rest.
func (c *channel) splitLines(p []byte) (lines []any) {
	for {
		line, rest, complete := bytes.Cut(p, []byte{'\n'})
		if c.partial = append(c.partial, line...); !complete {
			return lines
		}
		lines, c.partial, p = append(lines, string(c.partial)), nil, rest
	}
}

// splitFrames is like splitLines for a framed channel.
func (c *channel) splitFrames(p []byte) (frames []any) {
	c.partial = append(c.partial, p...)
	for len(c.partial) >= lengthSize {
		size, rest := binary.BigEndian.Uint32(c.partial), c.partial[lengthSize:]
		if int64(len(rest)) < int64(size) {
			break
		}
		frames, c.partial = append(frames, c.ArrayBuffer(bytes.Clone(rest[:size]))), rest[size:]
	}
	if len(frames) > 0 {
		c.partial = bytes.Clone(c.partial) // lets go of a large message's memory
	}
	return frames
}

// encode marks where message ends.
func (c *channel) encode(message []byte) []byte {
	if c.framed {
		return append(binary.BigEndian.AppendUint32(nil, uint32(len(message))), message...)
	}
	return append(message[:len(message):len(message)], '\n')
}

func send(a host.Args) goja.Value {
	c, message, done := host.Unwrap[*channel](a, 0), a.Data(1), goja.Value(nil)
	if a.Has(2) {
		done = a.Function(2)
	}
	write := c.pipe.Write
	if handle := passenger(a, 3); handle != nil {
		write = func(p []byte, done func(error)) error { return c.pipe.WriteHandle(p, handle, done) }
	}
	err := write(c.encode(message), func(err error) {
		c.writes--
		c.closeIfDue()
		if done != nil {
			c.call(done, errnoOf(err))
		}
	})
	if err != nil {
		return c.VM.ToValue(errnoOf(err))
	}
	c.writes++
	return c.VM.ToValue(c.pipe.WriteQueueSize())
}

func refChannel(a host.Args) goja.Value {
	setRef(host.Unwrap[*channel](a, 0).pipe, a.Bool(1))
	return nil
}

func closeChannel(a host.Args) goja.Value {
	c, done := host.Unwrap[*channel](a, 0), a.Function(1)
	c.closed = func() { c.call(done) }
	c.closeIfDue()
	return nil
}

func (c *channel) closeIfDue() {
	if closed := c.closed; closed != nil && c.writes == 0 {
		c.closed = nil
		c.pipe.Close(nil)
		if !c.RT.Closed() {
			c.RT.NextTick(closed)
		}
	}
}
