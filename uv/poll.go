package uv

import (
	"errors"
	"runtime"
	"strings"
	"syscall"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// A Poll reports when a descriptor is ready, and leaves the reading and writing
// to its user (uv_poll_t). It is for libraries that do their own I/O.
type Poll struct {
	handle
	descriptor cbridge.Descriptor
	f          func(PollEvents, error) // nil unless started
	original   foreignFD               // what NewPollFD was given
	isForeign  bool
}

// PollEvents is a set of conditions on a descriptor (uv_poll_event).
type PollEvents uint

// The conditions that a [Poll] can watch.
const (
	PollReadable    PollEvents = cbridge.PollReadable
	PollWritable    PollEvents = cbridge.PollWritable
	PollDisconnect  PollEvents = cbridge.PollDisconnect  // the peer has stopped sending; not every system reports it
	PollPrioritized PollEvents = cbridge.PollPrioritized // urgent data, or a change in sysfs; never on Windows

	allPollEvents = PollReadable | PollWritable | PollDisconnect | PollPrioritized
)

// String returns the names in the set, such as "readable|writable".
func (e PollEvents) String() string {
	var names []string
	for bit, name := range []string{"readable", "writable", "disconnect", "prioritized"} {
		if e&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, "|")
}

// NewPoll makes a stopped handle that watches c (uv_poll_init,
// uv_poll_init_socket). On Windows, c must be a socket. The handle keeps a
// duplicate, so the socket or pipe stays open until the handle is closed too, and
// is non-blocking meanwhile, as for [AdoptTCP].
func NewPoll(loop *Loop, c syscall.Conn) (*Poll, error) { return adopt(loop, c, openPoll) }

func openPoll(loop *Loop, d cbridge.Descriptor) (*Poll, error) {
	p := &Poll{descriptor: d}
	kind := DescriptorKind(d.Kind())
	err := refuse(ENOTSOCK, "Windows can poll only sockets, and this is a "+kind.String())
	if runtime.GOOS != "windows" || kind == KindTCP || kind == KindUDP || kind == KindUnknown {
		err = p.init(loop, p, "poll", func(l *cbridge.Loop, id cbridge.ID) (cbridge.Handle, int) { return cbridge.NewPoll(l, id, d) })
	}
	if errors.Is(err, EPERM) {
		err = refuse(EINVAL, "this "+kind.String()+" cannot be polled")
	}
	if err != nil {
		d.Close()
		return nil, err
	}
	return p, nil
}

// Start calls f in each iteration in which any of events holds (uv_poll_start). Starting
// again replaces both. The descriptor may turn out not to be ready after all, so expect
// EAGAIN.
//
// An error stops the handle. On Unix it is [EBADF] for any error on the
// descriptor; the next read or write tells which.
func (p *Poll) Start(events PollEvents, f func(ready PollEvents, err error)) error {
	if err := p.checkStart("start poll", f == nil); err != nil {
		return err
	}
	if events == 0 || events&^allPollEvents != 0 {
		return opError("start poll", "", refuse(EINVAL, "the set of events is empty or has an unknown one"))
	}
	if code := p.c.StartPoll(int(events)); code < 0 {
		return opError("start poll", "", Errno(code))
	}
	p.f, p.scope = f, p.loop.core.Capture()
	return nil
}

// Stop stops watching (uv_poll_stop).
func (p *Poll) Stop() {
	if p.open() {
		p.f = nil
		p.c.StopPoll()
	}
}

func (p *Poll) notify(event cbridge.Event) {
	f := p.f
	if f == nil {
		return
	}
	if event.Status < 0 {
		p.Stop()
	}
	p.loop.core.Invoke(p.scope, func() { f(PollEvents(max(event.Status, 0)), opError("poll", "", errorOf(event.Status))) })
}

func (p *Poll) shut() {
	if p.state == handleOpen {
		p.f = nil
		p.handle.shut()
		p.descriptor.Close()
		if p.isForeign {
			delete(p.loop.watchedFDs, uintptr(p.original))
		}
	}
}

func (p *Poll) describe() loopcore.Resource { return p.resource("poll", "") }
