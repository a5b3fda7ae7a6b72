//go:build unix

package exhausttest

import (
	"errors"
	"io"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
	"github.com/uvgo-dev/uvgo/uv/uvnet"
)

var uvOperations = map[string]operation{
	"uv.NewLoop": unprepared(func(*scene) error {
		return onGoroutine(func() error { return closedNow(uv.NewLoop()) })
	}),

	"uv.TCP.Bind": unprepared(func(s *scene) error {
		return using(s, uv.NewTCP, func(tcp *uv.TCP) error { return tcp.Bind(uvtest.AnyPort) })
	}),
	"uv.TCP.Connect": unprepared(func(s *scene) error {
		return using(s, uv.NewTCP, s.connect)
	}),
	"uv.TCP.Dup": func(s *scene) func() error {
		tcp := s.connected()
		return func() error { return closedNow(tcp.Dup()) }
	},
	"uv.TCP.TrySendFile": func(s *scene) func() error {
		tcp, file := s.connected(), uvtest.Must(uv.AdoptFile(s.loop, keep(s, uvtest.Must(os.Open(s.file)))))
		return func() error {
			return s.await(func(done func(error)) error {
				return failure(tcp.TrySendFile(file, 0, 1, func(_ int64, err error) { done(err) }))
			})
		}
	},
	"uv.Pipe.Bind": unprepared(func(s *scene) error {
		return using(s, uv.NewPipe, func(pipe *uv.Pipe) error { return pipe.Bind(filepath.Join(s.dir, "pipe")) })
	}),
	"uv.Pipe.Connect": unprepared(func(s *scene) error {
		return using(s, uv.NewPipe, func(pipe *uv.Pipe) error {
			return s.await(func(done func(error)) error { return pipe.Connect(s.pipeServer, done) })
		})
	}),
	"uv.Pipe.WriteHandle": func(s *scene) func() error {
		pipe, tcp := uvtest.Must(uv.AdoptIPCPipe(s.loop, s.socketPair()[0])), s.connected()
		return func() error {
			return s.await(func(done func(error)) error { return pipe.WriteHandle([]byte("x"), tcp, done) })
		}
	},
	"uv.Pipe.ReceiveHandle": func(s *scene) func() error {
		ends := s.socketPair()
		pipe, sender := uvtest.Must(uv.AdoptIPCPipe(s.loop, ends[0])), int(ends[1].Fd())
		rights := syscall.UnixRights(int(s.socketPair()[0].Fd()))
		return func() error {
			assert.NoError(s.t, syscall.Sendmsg(sender, []byte("x"), rights, nil, 0))
			return s.await(func(done func(error)) error {
				return pipe.ReadStart(func([]byte, error) {
					pipe.ReadStop()
					done(closed(pipe.ReceiveHandle()))
				})
			})
		}
	},
	"uv.NewPipePair":   unprepared(func(s *scene) error { return closedPair(uv.NewPipePair(s.loop)) }),
	"uv.NewSocketPair": unprepared(func(s *scene) error { return closedPair(uv.NewSocketPair(s.loop)) }),

	"uv.UDP.Bind": unprepared(func(s *scene) error {
		return using(s, uv.NewUDP, func(udp *uv.UDP) error { return udp.Bind(uvtest.AnyPort) })
	}),
	"uv.UDP.Connect": func(s *scene) func() error {
		peer := s.udpSocket().LocalAddr().(*net.UDPAddr).AddrPort()
		return func() error { return using(s, uv.NewUDP, func(udp *uv.UDP) error { return udp.Connect(peer) }) }
	},
	// The same handle is tried each time: a shortage must not spoil it.
	"uv.UDP.Send": func(s *scene) func() error {
		peer, udp := s.udpSocket().LocalAddr().(*net.UDPAddr).AddrPort(), uvtest.Must(uv.NewUDP(s.loop))
		return func() error {
			err := udp.Send(nil, peer, nil)
			if err == nil {
				udp.Close(nil)
				udp = uvtest.Must(uv.NewUDP(s.loop))
			}
			return err
		}
	},
	"uv.UDP.Dup": func(s *scene) func() error {
		udp := uvtest.Must(uv.AdoptUDP(s.loop, s.udpSocket()))
		return func() error { return closedNow(udp.Dup()) }
	},

	"uv.AdoptTCP":     adopting(uv.AdoptTCP, (*scene).tcpSocket),
	"uv.AdoptStream":  adopting(uv.AdoptStream, (*scene).tcpSocket),
	"uv.NewPoll":      adopting(uv.NewPoll, (*scene).tcpSocket),
	"uv.AdoptUDP":     adopting(uv.AdoptUDP, (*scene).udpSocket),
	"uv.AdoptPipe":    adopting(uv.AdoptPipe, func(s *scene) *os.File { return s.socketPair()[0] }),
	"uv.AdoptIPCPipe": adopting(uv.AdoptIPCPipe, func(s *scene) *os.File { return s.socketPair()[0] }),
	"uv.NewPollFD": func(s *scene) func() error {
		fd := s.socketPair()[0].Fd()
		return func() error { return closed(uv.NewPollFD(s.loop, fd)) }
	},
	"uv.AdoptFile": func(s *scene) func() error {
		file := keep(s, uvtest.Must(os.Open(s.file)))
		return func() error { return closedLater(uv.AdoptFile(s.loop, file)) }
	},

	"uv.Open": request(func(s *scene, done func(error)) (uv.Request, error) {
		return uv.Open(s.loop, s.file, os.O_RDONLY, 0, func(f *uv.File, err error) { done(closedLater(f, err)) })
	}),
	"uv.CreateTemp": request(func(s *scene, done func(error)) (uv.Request, error) {
		return uv.CreateTemp(s.loop, s.file, func(f *uv.File, err error) { done(closedLater(f, err)) })
	}),
	"uv.OpenDir": request(func(s *scene, done func(error)) (uv.Request, error) {
		return uv.OpenDir(s.loop, s.dir, func(d *uv.Dir, err error) { done(closedLater(d, err)) })
	}),
	"uv.ReadDir": request(func(s *scene, done func(error)) (uv.Request, error) {
		return uv.ReadDir(s.loop, s.dir, func(_ []fs.DirEntry, err error) { done(err) })
	}),
	"uv.ReadFile": request(func(s *scene, done func(error)) (uv.Request, error) {
		return uv.ReadFile(s.loop, s.file, func(_ []byte, err error) { done(err) })
	}),
	"uv.CopyFile": request(func(s *scene, done func(error)) (uv.Request, error) {
		return uv.CopyFile(s.loop, s.file, s.file+" copy", 0, done)
	}),
	"uv.NewFSEvent": func(s *scene) func() error {
		s.needLinux()
		s.sweepsOnce = true
		return func() error { return closed(uv.NewFSEvent(s.loop, s.dir, false, func(uv.FSChange, error) {})) }
	},

	"uv.Spawn": unprepared(func(s *scene) error {
		options := uv.ProcessOptions{Args: []string{"true"}, Stdio: []uv.Stdio{uv.StdioInput(), uv.StdioFrom(os.Stdout)}}
		var process *uv.Process
		err := s.await(func(done func(error)) (err error) {
			process, err = uv.Spawn(s.loop, options, func(status uv.ExitStatus) {
				assert.Zero(s.t, status)
				process.Pipe(0).Close(nil)
				done(nil)
			})
			return err
		})
		return closed(process, err)
	}),

	"uv.GetAddrInfo of a host": request(func(s *scene, done func(error)) (uv.Request, error) {
		return uv.GetAddrInfo(s.loop, "localhost", "", uv.AddrHints{IPVersion: 4}, func(_ uv.AddrInfo, err error) { done(err) })
	}),
	"uv.GetAddrInfo of a service": request(func(s *scene, done func(error)) (uv.Request, error) {
		return uv.GetAddrInfo(s.loop, "127.0.0.1", "http", uv.AddrHints{NumericHost: true}, func(_ uv.AddrInfo, err error) {
			if errors.Is(err, uv.EAI_SERVICE) && failure(os.Stat("/etc/services")) != nil {
				err = nil // the true answer on this machine
			}
			done(err)
		})
	}),
	"uv.GetNameInfo": request(func(s *scene, done func(error)) (uv.Request, error) {
		addr := netip.MustParseAddrPort("127.0.0.1:80")
		return uv.GetNameInfo(s.loop, addr, uv.NameHints{NumericService: true}, func(_, _ string, err error) { done(err) })
	}),
	"uv.CurrentUser":        query(uv.CurrentUser),
	"uv.LookupUser":         query(func() (uv.User, error) { return uv.LookupUser(0) }),
	"uv.LookupGroup":        query(func() (uv.Group, error) { return uv.LookupGroup(0) }),
	"uv.CPUs":               query(uv.CPUs),
	"uv.InterfaceAddresses": query(uv.InterfaceAddresses),
	"uv.ResidentMemory":     query(uv.ResidentMemory),
	"uv.AvailableMemory":    query(uv.AvailableMemory),

	"uvnet.New":            unprepared(func(*scene) error { return closedNow(uvnet.New()) }),
	"uvnet.Listen":         listening("127.0.0.1"),
	"uvnet.Listen by name": listening("localhost"),
	"uvnet.Dial":           dialling("127.0.0.1"),
	"uvnet.Dial by name":   dialling("localhost"),
}

func request(start func(s *scene, done func(error)) (uv.Request, error)) operation {
	return unprepared(func(s *scene) error {
		return s.await(func(done func(error)) error { return failure(start(s, done)) })
	})
}

// query asks what Linux answers from a file or socket.
func query[T any](ask func() (T, error)) operation {
	return unprepared(func(s *scene) error {
		s.needLinux()
		_, err := ask()
		if errors.Is(err, uv.ENOSYS) {
			s.t.Skip(err)
		}
		return err
	})
}

func adopting[H uv.Handle, C syscall.Conn](adopt func(*uv.Loop, syscall.Conn) (H, error), open func(*scene) C) operation {
	return func(s *scene) func() error {
		c := open(s)
		return func() error { return closed(adopt(s.loop, c)) }
	}
}

func listening(host string) operation {
	return onNet(func(_ *scene, n *uvnet.Net) error { return closedNow(n.Listen("tcp4", host+":0")) })
}

func dialling(host string) operation {
	return onNet(func(s *scene, n *uvnet.Net) error {
		return closedNow(n.DialContext(s.t.Context(), "tcp4", s.serverAt(host)))
	})
}

func onNet(attempt func(*scene, *uvnet.Net) error) operation {
	return func(s *scene) func() error {
		n := keep(s, uvtest.Must(uvnet.New()))
		return func() error {
			err := attempt(s, n)
			if err != nil {
				assertTemporary(s.t, err)
			}
			return err
		}
	}
}

func (s *scene) needLinux() {
	if runtime.GOOS != "linux" {
		s.t.Skip("other systems need no descriptor for this, or another kind")
	}
}

func (s *scene) connect(tcp *uv.TCP) error {
	return s.await(func(done func(error)) error { return tcp.Connect(s.server, done) })
}

func (s *scene) connected() *uv.TCP {
	tcp := uvtest.Must(uv.NewTCP(s.loop))
	assert.NoError(s.t, s.connect(tcp))
	return tcp
}

func (s *scene) tcpSocket() *net.TCPConn {
	return keep(s, uvtest.Must(net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(s.server))))
}

func (s *scene) udpSocket() *net.UDPConn {
	return keep(s, uvtest.Must(net.ListenUDP("udp", net.UDPAddrFromAddrPort(uvtest.AnyPort))))
}

func (s *scene) socketPair() (ends [2]*os.File) {
	for i, fd := range uvtest.Must(syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)) {
		ends[i] = keep(s, os.NewFile(uintptr(fd), "socket"))
	}
	return ends
}

// keep leaves c open until the scene ends.
func keep[C io.Closer](s *scene, c C) C {
	s.closeAtEnd = append(s.closeAtEnd, c.Close)
	return c
}

func closedNow[C io.Closer](c C, err error) error {
	if err != nil {
		return err
	}
	return c.Close()
}

func closedLater[F interface{ Close(func(error)) error }](f F, err error) error {
	if err != nil {
		return err
	}
	return f.Close(nil)
}

func closedPair[S uv.Stream](a, b S, err error) error { return closed(a, closed(b, err)) }

// onGoroutine lets f own a loop.
func onGoroutine(f func() error) error {
	result := make(chan error)
	go func() { result <- f() }()
	return <-result
}
