package uv_test

import (
	"errors"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

// A rigState is one state of one kind of object, and the way to reach it.
type rigState struct {
	name  string
	build func(*rig) any
}

// kept notes a constructor's result.
func kept[T any](r *rig, o T) T {
	r.keep(o)
	return o
}

func made[T any](r *rig, construct func(*uv.Loop) (T, error)) T {
	return kept(r, uvtest.Must(construct(r.loop)))
}

func (r *rig) must(err error) { require.NoError(r.t, err) }

func (r *rig) runUntil(done func() bool) { uvtest.RunUntil(r.t, r.loop, done) }

// completion returns a callback that must run exactly once.
func (r *rig) completion() func(error) {
	c := &recordedCall{name: "a request that built the state", owed: 1}
	r.calls = append(r.calls, c)
	return func(error) {
		c.completed++
		r.inCallback()
	}
}

// after extends a state by one step.
func after[T any](build func(*rig) T, step func(*rig, T)) func(*rig) T {
	return func(r *rig) T {
		o := build(r)
		step(r, o)
		return o
	}
}

func stateOf[T any](name string, build func(*rig) T) rigState {
	return rigState{name, func(r *rig) any { return build(r) }}
}

func fresh[T any](construct func(*uv.Loop) (T, error)) func(*rig) T {
	return func(r *rig) T { return made(r, construct) }
}

func rigStates() []rigState {
	return slices.Concat(watcherStates(), tcpStates(), udpStates(), pipeStates(), fileStates(), processStates(), terminalStates())
}

func watcherStates() []rigState {
	newPoll := func(r *rig) *uv.Poll {
		socket := kept(r, uvtest.Must(rigUDP(r).Dup()))
		return kept(r, uvtest.Must(uv.NewPoll(r.loop, socket)))
	}
	return []rigState{
		stateOf("loop", func(r *rig) *uv.Loop { return r.loop }),
		stateOf("new timer", fresh(uv.NewTimer)),
		stateOf("started timer", after(fresh(uv.NewTimer), func(r *rig, t *uv.Timer) { r.must(t.Start(0, time.Millisecond, r.inCallback)) })),
		stateOf("new idle", fresh(uv.NewIdle)),
		stateOf("started idle", after(fresh(uv.NewIdle), func(r *rig, h *uv.Idle) { r.must(h.Start(r.inCallback)) })),
		stateOf("new prepare", fresh(uv.NewPrepare)),
		stateOf("started prepare", after(fresh(uv.NewPrepare), func(r *rig, h *uv.Prepare) { r.must(h.Start(r.inCallback)) })),
		stateOf("new check", fresh(uv.NewCheck)),
		stateOf("started check", after(fresh(uv.NewCheck), func(r *rig, h *uv.Check) { r.must(h.Start(r.inCallback)) })),
		stateOf("new signal", fresh(uv.NewSignal)),
		stateOf("started signal", after(fresh(uv.NewSignal), func(r *rig, s *uv.Signal) {
			r.must(s.Start(childSignal, func(os.Signal) { r.inCallback() }))
		})),
		stateOf("sent async", func(r *rig) *uv.Async {
			async := kept(r, uvtest.Must(uv.NewAsync(r.loop, r.inCallback)))
			r.must(async.Send())
			return async
		}),
		stateOf("new poll", newPoll),
		stateOf("poll of a number that has been closed", func(r *rig) *uv.Poll {
			socket := kept(r, uvtest.Must(rigUDP(r).Dup()))
			p, err := uv.NewPollFD(r.loop, numberOf(socket))
			for errors.Is(err, uv.EEXIST) { // an earlier handle outlives that number
				socket = kept(r, uvtest.Must(rigUDP(r).Dup()))
				p, err = uv.NewPollFD(r.loop, numberOf(socket))
			}
			r.must(err)
			r.must(p.Start(uv.PollWritable, func(uv.PollEvents, error) { r.inCallback() }))
			r.must(socket.Close())
			return kept(r, p)
		}),
		stateOf("started poll", after(newPoll, func(r *rig, p *uv.Poll) {
			r.must(p.Start(uv.PollWritable, func(uv.PollEvents, error) { r.inCallback() }))
		})),
	}
}

// streamStates are those of any connected stream. pair returns both ends.
func streamStates[S uv.Stream](kind string, pair func(*rig) (S, S)) []rigState {
	with := func(name string, step func(r *rig, s, peer S)) rigState {
		return stateOf(name+" "+kind, func(r *rig) S {
			s, peer := pair(r)
			r.keep(peer)
			step(r, kept(r, s), peer)
			return s
		})
	}
	return []rigState{
		with("connected", func(*rig, S, S) {}),
		with("reading", func(r *rig, s, peer S) {
			r.must(s.ReadStart(func([]byte, error) { r.inCallback() }))
			r.must(peer.Write([]byte("hello"), nil))
		}),
		with("congested", func(r *rig, s, _ S) {
			if tcp, ok := any(s).(*uv.TCP); ok {
				r.must(tcp.SetSendBufferSize(4096))
			}
			for i := 0; i < 64 && s.WriteQueueSize() == 0; i++ {
				r.must(s.Write(make([]byte, 256<<10), r.completion()))
			}
		}),
		with("shutting down", func(r *rig, s, _ S) { r.must(s.Shutdown(r.completion())) }),
		with("abandoned", func(_ *rig, _, peer S) { peer.Close(nil) }),
		with("ended", func(r *rig, s, peer S) {
			peer.Close(nil)
			r.must(s.ReadStart(func([]byte, error) {}))
			r.runUntil(func() bool { return !s.Readable() })
		}),
	}
}

func tcpStates() []rigState {
	bound := after(fresh(uv.NewTCP), func(r *rig, t *uv.TCP) { r.must(t.Bind(uvtest.AnyPort)) })
	listening := after(bound, func(r *rig, t *uv.TCP) {
		r.must(t.Listen(0, func(conn *uv.TCP, _ error) { r.keep(conn); r.inCallback() }))
	})
	connectTo := func(r *rig, t, server *uv.TCP) {
		r.must(t.Connect(uvtest.Must(server.LocalAddr()), r.completion()))
	}
	pair := func(r *rig) (*uv.TCP, *uv.TCP) { return uvtest.TCPPair(r.t, r.loop) }
	return append(streamStates("TCP", pair),
		stateOf("new TCP", fresh(uv.NewTCP)),
		stateOf("bound TCP", bound),
		stateOf("listening TCP", after(listening, func(r *rig, t *uv.TCP) { connectTo(r, made(r, uv.NewTCP), t) })),
		stateOf("connecting TCP", after(fresh(uv.NewTCP), func(r *rig, t *uv.TCP) { connectTo(r, t, listening(r)) })),
		stateOf("failed TCP", after(fresh(uv.NewTCP), func(r *rig, t *uv.TCP) {
			_ = t.Bind(uvtest.Must(listening(r).LocalAddr())) // the address is in use
		})),
		stateOf("reset TCP", func(r *rig) *uv.TCP {
			t, peer := pair(r)
			r.must(peer.CloseReset(nil))
			return kept(r, t)
		}),
	)
}

var rigUDP = after(fresh(uv.NewUDP), func(r *rig, u *uv.UDP) { r.must(u.Bind(uvtest.AnyPort)) })

func udpStates() []rigState {
	sending := after(rigUDP, func(r *rig, u *uv.UDP) {
		for range 4 {
			r.must(u.Send([]byte("hello"), uvtest.Must(u.LocalAddr()), r.completion()))
		}
	})
	return []rigState{
		stateOf("new UDP", fresh(uv.NewUDP)),
		stateOf("bound UDP", rigUDP),
		stateOf("sending UDP", sending),
		stateOf("receiving UDP", after(sending, func(r *rig, u *uv.UDP) {
			r.must(u.SetReceiveBatch(3))
			r.must(u.ReceiveStart(func([]byte, netip.AddrPort, error) { r.inCallback() }))
		})),
		stateOf("connected UDP", after(rigUDP, func(r *rig, u *uv.UDP) { r.must(u.Connect(uvtest.Must(rigUDP(r).LocalAddr()))) })),
		stateOf("failed UDP", after(fresh(uv.NewUDP), func(r *rig, u *uv.UDP) {
			_ = u.Bind(uvtest.Must(rigUDP(r).LocalAddr())) // the address is in use
		})),
		stateOf("descriptor", func(r *rig) *uv.Descriptor { return kept(r, uvtest.Must(rigUDP(r).Dup())) }),
	}
}

func pipeStates() []rigState {
	// bind gives the rig's first object a name that arguments can have, and others
	// one of their own.
	bind := func(r *rig, construct func(*uv.Loop) (*uv.Pipe, error), name string) (*uv.Pipe, string) {
		if len(r.objects) > 0 || len(r.calls) > 0 {
			name = strconv.Itoa(len(r.objects))
		}
		p := made(r, construct)
		r.must(p.Bind(r.pipeName(name)))
		return p, r.pipeName(name)
	}
	dial := func(r *rig, construct func(*uv.Loop) (*uv.Pipe, error), accepted func(*uv.Pipe)) (client, listener *uv.Pipe) {
		listener, name := bind(r, construct, "listener")
		r.must(listener.Listen(0, func(conn *uv.Pipe, _ error) { accepted(kept(r, conn)); r.inCallback() }))
		client = made(r, construct)
		r.must(client.Connect(name, r.completion()))
		return client, listener
	}
	pairOf := func(construct func(*uv.Loop) (*uv.Pipe, error)) func(*rig) (*uv.Pipe, *uv.Pipe) {
		return func(r *rig) (client, server *uv.Pipe) {
			client, _ = dial(r, construct, func(conn *uv.Pipe) { server = conn })
			r.runUntil(func() bool { return server != nil && client.Writable() })
			return client, server
		}
	}
	oneWay := func(r *rig) (*uv.Pipe, *uv.Pipe) {
		read, write, err := uv.NewPipePair(r.loop)
		r.must(err)
		return kept(r, read), kept(r, write)
	}
	return slices.Concat(streamStates("pipe", pairOf(uv.NewPipe)), ipcStates(pairOf(uv.NewIPCPipe)), []rigState{
		stateOf("new pipe", fresh(uv.NewPipe)),
		stateOf("bound pipe", func(r *rig) *uv.Pipe { p, _ := bind(r, uv.NewPipe, "bound"); return p }),
		stateOf("listening pipe", func(r *rig) *uv.Pipe { _, p := dial(r, uv.NewPipe, func(*uv.Pipe) {}); return p }),
		stateOf("connecting pipe", func(r *rig) *uv.Pipe { p, _ := dial(r, uv.NewPipe, func(*uv.Pipe) {}); return p }),
		stateOf("refused pipe", after(fresh(uv.NewPipe), func(r *rig, p *uv.Pipe) {
			failed := false
			r.must(p.Connect(r.pipeName("nobody"), func(error) { failed = true }))
			r.runUntil(func() bool { return failed })
		})),
		stateOf("read end", func(r *rig) *uv.Pipe { p, _ := oneWay(r); return p }),
		stateOf("write end", func(r *rig) *uv.Pipe { _, p := oneWay(r); return p }),
	})
}

func ipcStates(pair func(*rig) (*uv.Pipe, *uv.Pipe)) []rigState {
	passing := func(r *rig) (*uv.Pipe, *uv.Pipe) {
		sender, receiver := pair(r)
		r.must(receiver.ReadStart(func([]byte, error) { r.inCallback() }))
		tcp := made(r, uv.NewTCP)
		r.must(tcp.Bind(uvtest.AnyPort))
		r.must(sender.WriteHandle([]byte("h"), tcp, r.completion()))
		return sender, receiver
	}
	return append(streamStates("IPC pipe", pair),
		stateOf("pipe sending a handle", func(r *rig) *uv.Pipe { p, _ := passing(r); return p }),
		stateOf("pipe holding a handle", func(r *rig) *uv.Pipe {
			_, p := passing(r)
			r.runUntil(func() bool { return p.PendingHandles() > 0 })
			return p
		}),
	)
}

func fileStates() []rigState {
	file := func(r *rig) *uv.File { return kept(r, uvtest.Must(uv.AdoptFile(r.loop, r.osFile()))) }
	dir := func(r *rig) (d *uv.Dir) {
		uvtest.Must(uv.OpenDir(r.loop, r.path(""), func(opened *uv.Dir, _ error) { d = kept(r, opened) }))
		r.runUntil(func() bool { return d != nil })
		return d
	}
	write := func(r *rig, f *uv.File) uv.Request {
		done := r.completion()
		return kept(r, uvtest.Must(f.Write([]byte("hello"), func(_ int, err error) { done(err) })))
	}
	busyFile := after(file, func(r *rig, f *uv.File) { write(r, f); write(r, f) })
	return []rigState{
		stateOf("file", file),
		stateOf("busy file", busyFile),
		stateOf("directory", dir),
		stateOf("busy directory", after(dir, func(r *rig, d *uv.Dir) {
			r.keep(uvtest.Must(d.Read(1, func([]os.DirEntry, error) { r.inCallback() })))
		})),
		stateOf("running request", func(r *rig) uv.Request { return write(r, file(r)) }),
		stateOf("waiting request", func(r *rig) uv.Request { return write(r, busyFile(r)) }),
		stateOf("fs event", func(r *rig) *uv.FSEvent {
			return kept(r, uvtest.Must(uv.NewFSEvent(r.loop, r.path(""), false, func(uv.FSChange, error) { r.inCallback() })))
		}),
		stateOf("fs poll", func(r *rig) *uv.FSPoll {
			return kept(r, uvtest.Must(uv.NewFSPoll(r.loop, r.path("new"), 0, func(_, _ os.FileInfo, _ error) { r.inCallback() })))
		}),
	}
}

func processStates() []rigState {
	return []rigState{
		stateOf("running process", func(r *rig) *uv.Process {
			options := uv.ProcessOptions{Args: filterCommand, Stdio: []uv.Stdio{uv.StdioInput(), uv.StdioOutput()}}
			return kept(r, uvtest.Must(uv.Spawn(r.loop, options, func(uv.ExitStatus) { r.inCallback() })))
		}),
		stateOf("exited process", func(r *rig) *uv.Process {
			p := kept(r, uvtest.Must(uv.Spawn(r.loop, uv.ProcessOptions{Args: briefCommand}, nil)))
			r.runUntil(func() bool { return !p.Active() })
			return p
		}),
	}
}
