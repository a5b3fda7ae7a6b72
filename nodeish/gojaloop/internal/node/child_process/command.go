package childprocess

import (
	"math"
	"strings"
	"syscall"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/files"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/net"
	"github.com/uvgo-dev/uvgo/uv"
)

// A command is a program that may be started. Only describe makes one, and checks the grant.
type command struct {
	options uv.ProcessOptions // without Stdio
	slots   []slot
	err     error // why it cannot start
}

// A slot says what one of the child's descriptors is.
type slot struct {
	stdio  uv.Stdio
	ipc    bool
	stream uv.Stream   // shared with the child, in place of stdio
	relay  *files.File // a writer of the host's that the system does not know, and a pipe stands in for
}

const firstSlot = 9

func (b *binding) describe(a host.Args) goja.Value {
	b.Require(b.Grants.ChildProcesses, "ChildProcess", a.String(0))
	c := &command{options: uv.ProcessOptions{
		Path: a.String(0), Args: listAt(a, 1), Env: listAt(a, 2), Dir: b.Files.Abs(a.String(3)),
		UID: accountAt(a, 4), GID: accountAt(a, 5), Detached: a.Bool(6), HideWindow: a.Bool(7), VerbatimArgs: a.Bool(8),
	}}
	for fd := range a.From(firstSlot) {
		s, err := b.slotAt(a, firstSlot+fd)
		if c.slots = append(c.slots, s); err != nil {
			c.err = err
		}
	}
	return host.Wrap(b.Host, c)
}

// listAt splits texts that each end in a zero byte. The result is never nil, which
// would stand for the host's own variables.
func listAt(a host.Args, i int) []string {
	list := strings.Split(a.String(i), "\x00")
	return list[:len(list)-1]
}

func accountAt(a host.Args, i int) *uint32 {
	if !a.Has(i) {
		return nil
	}
	return new(uint32(a.Int(i, math.MinInt32, math.MaxInt32)))
}

func (b *binding) slotAt(a host.Args, i int) (slot, error) {
	switch value := a.Value(i); {
	case goja.IsNumber(value):
		return b.inherit(int(a.Int(i, 0, math.MaxInt32)))
	case !goja.IsString(value):
		return slot{stream: net.StreamOf(a, i)}, nil
	}
	switch a.String(i) {
	case "input":
		return slot{stdio: uv.StdioInput()}, nil
	case "output":
		return slot{stdio: uv.StdioOutput()}, nil
	case "duplex":
		return slot{stdio: uv.StdioDuplex()}, nil
	case "ipc":
		return slot{stdio: uv.StdioIPC(), ipc: true}, nil
	}
	return slot{}, nil
}

func (b *binding) inherit(fd int) (slot, error) {
	file, err := b.Files.Descriptor(fd)
	switch {
	case err != nil:
		return slot{}, err
	case file.Disk() != nil:
		return slot{stdio: uv.StdioFrom(file.Disk())}, nil
	case file.WritesOnLoop():
		return slot{stdio: uv.StdioOutput(), relay: file}, nil
	case fd == 0: // to feed the child from the host's reader would take bytes that it may never read
		return slot{}, nil
	}
	return slot{}, uv.ENOTSUP
}

// prepare returns options that any loop can spawn, and a function that frees them.
func (c *command) prepare() (options uv.ProcessOptions, release func(), err error) {
	var duplicates []*uv.Descriptor
	release = func() {
		for _, duplicate := range duplicates {
			_ = duplicate.Close() // it fails only the second time
		}
	}
	options = c.options
	for _, s := range c.slots {
		if s.stream != nil {
			duplicate, err := s.stream.Dup()
			if err != nil {
				return options, release, err
			}
			duplicates, s.stdio = append(duplicates, duplicate), uv.StdioFrom(duplicate)
		}
		options.Stdio = append(options.Stdio, s.stdio)
	}
	return options, release, c.err
}

func signalAt(a host.Args, i int) syscall.Signal { return syscall.Signal(a.Int(i, 0, math.MaxInt32)) }

// signalOf returns the number of the signal that ended a child, or 0.
func signalOf(status uv.ExitStatus) int {
	signal, _ := status.Signal.(syscall.Signal)
	return int(signal)
}
