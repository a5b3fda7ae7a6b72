package childprocess

import (
	"bytes"
	"math"
	"syscall"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/uv"
)

// maxLine is about the longest string that Node has. A peer that sends more is cut off.
const maxLine = 512 << 20

// A channel carries lines between a parent and a child. It is no net.Socket, which a
// failed write would destroy along with the last messages of a child that has exited.
type channel struct {
	*binding
	pipe    *uv.Pipe
	partial []byte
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
	c, onLines, onEnd := host.Unwrap[*channel](a, 0), a.Function(1), a.Function(2)
	c.Throw(c.pipe.ReadStart(func(p []byte, err error) {
		if err != nil || len(c.partial) > maxLine {
			c.partial = nil
			c.pipe.Close(nil)
			c.call(onEnd)
			return
		}
		c.dropHandles()
		if lines := c.split(p); len(lines) > 0 {
			c.call(onLines, c.Strings(lines))
		}
	}))
	return nil
}

// split returns the lines that p completes, and keeps the rest.
func (c *channel) split(p []byte) (lines []string) {
	for {
		line, rest, complete := bytes.Cut(p, []byte{'\n'})
		if c.partial = append(c.partial, line...); !complete {
			return lines
		}
		lines, c.partial, p = append(lines, string(c.partial)), nil, rest
	}
}

func send(a host.Args) goja.Value {
	c, line, done := host.Unwrap[*channel](a, 0), a.Data(1), goja.Value(nil)
	if a.Has(2) {
		done = a.Function(2)
	}
	write := c.pipe.Write
	if handle := passenger(a, 3); handle != nil {
		write = func(p []byte, done func(error)) error { return c.pipe.WriteHandle(p, handle, done) }
	}
	err := write(append(line[:len(line):len(line)], '\n'), func(err error) {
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
