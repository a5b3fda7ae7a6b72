package uv

import (
	"errors"
	"runtime"
	"slices"
	"syscall"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// AdoptTCP makes a handle on a duplicate of c's socket (uv_tcp_open). c is a
// *net.TCPConn, a *net.TCPListener, a [*Descriptor] or the like; it stays the
// caller's, and may be closed at once. A connected socket gives a connected
// handle. Any other must be bound, and is ready for Listen.
//
// On Unix, duplicates share one blocking mode. So c is non-blocking too until
// the handle closes, and calling an *os.File's Fd method meanwhile may make the
// loop block.
func AdoptTCP(loop *Loop, c syscall.Conn) (*TCP, error) { return adopt(loop, c, openTCP) }

// AdoptPipe is like [AdoptTCP] for a pipe, such as a redirected os.Stdin
// (uv_pipe_open). Except on Windows it also takes a Unix stream socket or either
// side of a pseudo-terminal. Files are refused: they cannot be polled.
//
// On Linux a pipe without a name is opened again if it can be, so that c keeps its
// blocking mode.
func AdoptPipe(loop *Loop, c syscall.Conn) (*Pipe, error) { return adopt(loop, c, openPlainPipe) }

// AdoptIPCPipe is like [AdoptPipe] for a pipe that carries handles, such as the
// child's end of [StdioIPC]. On Windows the pipe must be two-way and overlapped.
func AdoptIPCPipe(loop *Loop, c syscall.Conn) (*Pipe, error) {
	return adopt(loop, c, func(loop *Loop, d cbridge.Descriptor) (*Pipe, error) { return openPipe(loop, d, true) })
}

// AdoptStream adopts c as a [*TCP], [*Pipe] or [*TTY], whichever suits it.
func AdoptStream(loop *Loop, c syscall.Conn) (Stream, error) { return adopt(loop, c, openStream) }

// adopt duplicates c's descriptor, and calls open to make a handle of the duplicate.
// Like every function here whose name starts with "open", it takes the descriptor over,
// and closes it on failure.
func adopt[H Handle](loop *Loop, c syscall.Conn, open func(*Loop, cbridge.Descriptor) (H, error)) (H, error) {
	var none H
	if err := loop.checkAccepting(); err != nil {
		return none, opError("adopt", "", err)
	}
	d, err := duplicateConn(c)
	if err != nil {
		return none, opError("adopt", "", err)
	}
	// The user of a Poll reads from c directly, so c itself must become non-blocking.
	if _, isPoll := any(none).(*Poll); !isPoll && unshareMode(d) {
		h, err := open(loop, d)
		return h, opError("adopt", "", err)
	}
	mode := borrowMode(d)
	h, err := open(loop, d)
	if err != nil {
		if withDescriptor(c, mode.restore) != nil {
			mode.forget()
		}
		return none, opError("adopt", "", err)
	}
	h.base().keepMode(mode)
	return h, nil
}

// checkAdoptable closes d unless it is of one of the wanted kinds and can be polled.
func checkAdoptable(d cbridge.Descriptor, wanted ...DescriptorKind) error {
	kind := DescriptorKind(d.Kind())
	err := refuse(EINVAL, "it is a "+kind.String()+", not a "+wanted[0].String())
	if slices.Contains(wanted, kind) {
		err = errorOf(d.CheckPollable())
	}
	if err != nil {
		d.Close()
	}
	return err
}

var errUnusedSocket = refuse(ENOTCONN, "the socket is neither bound nor connected")

func openStream(loop *Loop, d cbridge.Descriptor) (Stream, error) {
	switch kind := DescriptorKind(d.Kind()); {
	case kind == KindTCP:
		return asStream(openTCP(loop, d))
	case kind == KindTTY && !d.IsPTYMaster():
		return asStream(openTTY(loop, d))
	default:
		return asStream(openPlainPipe(loop, d))
	}
}

// asStream keeps a nil pointer from becoming a Stream that is not nil.
func asStream[S Stream](s S, err error) (Stream, error) {
	if err != nil {
		return nil, err
	}
	return s, nil
}

func openTCP(loop *Loop, d cbridge.Descriptor) (*TCP, error) {
	if err := checkAdoptable(d, KindTCP); err != nil {
		return nil, err
	}
	t, err := NewTCP(loop)
	if err != nil {
		d.Close()
		return nil, err
	}
	if err = errorOf(t.c.OpenTCP(d)); err == nil {
		err = t.discoverPhase()
	}
	if err != nil {
		t.Close(nil)
		return nil, err
	}
	return t, nil
}

// discoverPhase finds out whether a socket that was made elsewhere is connected, or only
// bound.
func (t *TCP) discoverPhase() error {
	peer, code := t.c.TCPAddress(true)
	connected := code == 0
	if runtime.GOOS == "windows" {
		connected = t.c.Readable() // libuv has decided, and asserts if we disagree
	}
	if connected {
		t.phase, t.addr = streamConnected, unmap(peer)
		return nil
	}
	local, _ := t.c.TCPAddress(false) // Windows fails where Unix gives port 0
	if local.Port() == 0 {
		return errUnusedSocket
	}
	t.phase, t.addr = streamBound, unmap(local)
	return nil
}

func openPlainPipe(loop *Loop, d cbridge.Descriptor) (*Pipe, error) { return openPipe(loop, d, false) }

func openPipe(loop *Loop, d cbridge.Descriptor, ipc bool) (*Pipe, error) {
	kinds := []DescriptorKind{KindPipe}
	if runtime.GOOS != "windows" {
		kinds = append(kinds, KindTTY)
	}
	if err := checkAdoptable(d, kinds...); err != nil {
		return nil, err
	}
	p, err := newPipe(loop, ipc)
	if err != nil {
		d.Close()
		return nil, err
	}
	if err = errorOf(p.c.OpenPipe(d)); err == nil {
		err = p.discoverPhase()
	} else if ipc && errors.Is(err, EINVAL) {
		err = refuse(EINVAL, "only a two-way, overlapped pipe can carry handles")
	}
	if err != nil {
		p.Close(nil)
		return nil, err
	}
	return p, nil
}

func (p *Pipe) discoverPhase() error {
	switch _, code := p.c.PipeName(true); {
	case runtime.GOOS == "windows":
	case code == cbridge.ENOTSOCK && p.ipc:
		return refuse(EINVAL, "only a Unix socket can carry handles")
	case code == cbridge.ENOTCONN:
		if p.name, _ = p.c.PipeName(false); p.name == "" {
			return errUnusedSocket
		}
		p.phase = streamBound
		return nil
	}
	p.opened()
	return nil
}

// opened marks a stream as connected, in the directions that libuv found open.
func (s *stream) opened() {
	s.phase, s.readEnded, s.writeEnded = streamConnected, !s.c.Readable(), !s.c.Writable()
}

// NewPipePair makes an anonymous one-way pipe (uv_pipe): what is written to w
// is read from r, which reaches its end when w is closed.
func NewPipePair(loop *Loop) (r, w *Pipe, err error) {
	return openPair(loop, "new pipe pair", cbridge.PipePair, openPlainPipe)
}

// NewSocketPair makes two streams that are connected to each other
// (uv_socketpair). They are of type [*Pipe], or on Windows [*TCP].
func NewSocketPair(loop *Loop) (a, b Stream, err error) {
	return openPair(loop, "new socket pair", cbridge.SocketPair, openStream)
}

func openPair[S Stream](loop *Loop, op string, create func() ([2]cbridge.Descriptor, int), open func(*Loop, cbridge.Descriptor) (S, error)) (a, b S, err error) {
	var none S
	if err := loop.checkAccepting(); err != nil {
		return none, none, opError(op, "", err)
	}
	ends, code := create()
	if code < 0 {
		return none, none, opError(op, "", Errno(code))
	}
	if a, err = open(loop, ends[0]); err != nil {
		ends[1].Close()
		return none, none, opError(op, "", err)
	}
	if b, err = open(loop, ends[1]); err != nil {
		a.Close(nil)
		return none, none, opError(op, "", err)
	}
	return a, b, nil
}
