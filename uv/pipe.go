package uv

import (
	"runtime"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// A Pipe is a Unix stream socket or a pipe, or on Windows a named pipe
// (uv_pipe_t). Its name is a path, or on Windows `\\.\pipe\NAME`. On Linux, from
// libuv 1.46, a name that starts with a zero byte is abstract and has no file.
//
// Only a Unix socket, which includes a child's stdio, can be half closed. On a
// one-way Unix pipe Shutdown fails with [ENOTSOCK], so use Close. On Windows,
// Shutdown waits until the peer has read everything; then it closes a one-way
// pipe at once, and a two-way pipe once reading has been silent for 50 ms.
type Pipe struct {
	stream
	name      string // given to Bind or Connect
	ipc       bool
	instances uint16
	received  []receivedHandle
}

// NewPipe makes a pipe handle (uv_pipe_init), ready for Bind or Connect.
func NewPipe(loop *Loop) (*Pipe, error) { return newPipe(loop, false) }

// NewIPCPipe is like [NewPipe], but the pipe, or each connection that it
// accepts, can also carry handles: see [Pipe.WriteHandle]. On Windows the peer
// must be an IPC pipe of libuv's too, because the bytes are framed.
func NewIPCPipe(loop *Loop) (*Pipe, error) { return newPipe(loop, true) }

func newPipe(loop *Loop, ipc bool) (*Pipe, error) {
	p := &Pipe{ipc: ipc}
	create := func(l *cbridge.Loop, id cbridge.ID) (cbridge.Handle, int) { return cbridge.NewPipe(l, id, ipc) }
	if err := p.init(loop, p, "pipe", create); err != nil {
		return nil, err
	}
	return p, nil
}

// Bind gives the pipe a name to Listen on (uv_pipe_bind). On Unix it creates the
// socket's file, which must not exist, and Close removes it. A name too long for
// the system fails with [ENAMETOOLONG]. If the system refuses the name, the
// handle can only be closed.
func (p *Pipe) Bind(name string) error {
	if err := p.checkUnused(name); err != nil {
		return opError("bind", name, err)
	}
	if code := p.c.BindPipe(name, int(p.instances)); code < 0 {
		p.phase = streamFailed
		return opError("bind", name, explainBindFailure(name, Errno(code)))
	}
	p.phase, p.name = streamBound, name
	return nil
}

// checkUnused returns why the pipe cannot bind or connect to name.
func (p *Pipe) checkUnused(name string) error {
	switch err := p.checkConnect(); {
	case err != nil:
		return err
	case p.phase == streamBound:
		return refuse(EINVAL, "the pipe is bound already")
	case name == "":
		return refuse(EINVAL, "the name is empty")
	}
	return checkPipeName(name)
}

// Listen is like [TCP.Listen].
func (p *Pipe) Listen(backlog int, f func(conn *Pipe, err error)) error {
	return listen(&p.stream, backlog, p.accept, f)
}

func (p *Pipe) accept() (*Pipe, error) {
	conn, err := newPipe(p.loop, p.ipc)
	if err != nil {
		return nil, err
	}
	if err := p.acceptInto(&conn.stream, p.setup.listener); err != nil {
		return nil, err
	}
	conn.name = p.name
	return conn, nil
}

// Connect is like [TCP.Connect], for the pipe that listens on name
// (uv_pipe_connect). On Linux it fails with [EAGAIN] if that one's backlog is full.
func (p *Pipe) Connect(name string, done func(error)) error {
	err := p.checkUnused(name)
	if err == nil {
		p.name = name
		err = p.connect(done, func(id cbridge.ID) int { return p.c.ConnectPipe(id, name) })
	}
	return opError("connect", name, err)
}

// LocalName returns the pipe's own name (uv_pipe_getsockname), which is empty
// for a Unix socket that was not bound.
func (p *Pipe) LocalName() (string, error) { return p.askName("get local name", false) }

// RemoteName returns the peer's name (uv_pipe_getpeername). On Windows both ends
// have the same one.
func (p *Pipe) RemoteName() (string, error) { return p.askName("get remote name", true) }

func (p *Pipe) askName(op string, remote bool) (string, error) {
	err := p.checkSocket()
	if err == nil && (p.phase == streamConnecting || remote && p.phase != streamConnected) {
		err = ENOTCONN
	}
	if err != nil {
		return "", p.fail(op, err)
	}
	name, code := p.c.PipeName(remote)
	return name, p.fail(op, errorOf(code))
}

// Dup is like [TCP.Dup]. On Windows the pipe must be connected.
func (p *Pipe) Dup() (*Descriptor, error) {
	// A duplicate would keep a listener's accept pending, and Close waiting for it.
	if runtime.GOOS == "windows" && p.open() && (p.phase == streamBound || p.phase == streamListening) {
		return nil, p.fail("duplicate", refuse(ENOTSUP, "Windows cannot share a pipe's listener"))
	}
	return p.stream.Dup()
}

// Chmod lets every user read, write, or both (uv_pipe_chmod). It takes no
// permission away. Call it after Bind and before the first connection.
func (p *Pipe) Chmod(readable, writable bool) error {
	var err error
	switch {
	case !p.open():
		err = ErrClosed
	case p.phase != streamBound && p.phase != streamListening:
		err = refuse(EINVAL, "the pipe is not bound")
	case !readable && !writable:
		err = refuse(EINVAL, "neither reading nor writing was asked for")
	default:
		err = p.chmod(readable, writable)
	}
	return p.fail("chmod", err)
}

// SetPendingInstances says how many clients, from 1 to 1024, a Windows listener
// is ready for at once (uv_pipe_pending_instances). The default is 4. It must
// come before Bind, and has no effect on Unix.
func (p *Pipe) SetPendingInstances(count int) error {
	var err error
	switch {
	case !p.open():
		err = ErrClosed
	case p.phase != streamNew:
		err = refuse(EINVAL, "the pipe is in use; call this before Bind")
	case count < 1 || count > 1024:
		err = refuse(EINVAL, "the count must be from 1 to 1024")
	default:
		p.instances = uint16(count)
	}
	return p.fail("set pending instances", err)
}

func (p *Pipe) notify(event cbridge.Event) {
	if p.ipc && event.Kind == cbridge.EventRead && event.Status > 0 && p.state == handleOpen {
		p.collectHandles()
	}
	p.stream.notify(event)
}

func (p *Pipe) shut() {
	for _, r := range p.received {
		if r.handle != nil {
			r.handle.Close(nil)
		}
	}
	p.received = nil
	if runtime.GOOS == "windows" && p.state == handleOpen && p.phase == streamConnecting {
		// A thread may be waiting for a busy server, and uv_close would free the name
		// that it uses. So close only when the connect has ended.
		p.state, p.onRead, p.setup.closePending = handleClosing, nil, true
	}
	p.stream.shut()
}

func (p *Pipe) describe() loopcore.Resource { return p.resource("pipe", p.name) }
