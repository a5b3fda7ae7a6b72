//go:build unix

package uv_test

import (
	"io"
	"net"
	"net/netip"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

// limitDescriptors lowers this process's limit until lift is called.
func limitDescriptors(t *testing.T, limit syscall.Rlimit) (lift func()) {
	var old syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &old))
	limit.Max = old.Max
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit))
	return func() { require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &old)) }
}

// takeAllDescriptors leaves none free. release frees one, or reports that it
// holds no more.
func takeAllDescriptors(t *testing.T) (release func() bool) {
	t.Cleanup(limitDescriptors(t, syscall.Rlimit{Cur: 128}))
	var held []int
	for {
		fd, err := syscall.Open(os.DevNull, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
		if err != nil {
			require.ErrorIs(t, err, syscall.EMFILE)
			break
		}
		held = append(held, fd)
	}
	return func() bool {
		if len(held) == 0 {
			return false
		}
		require.NoError(t, syscall.Close(held[0]))
		held = held[1:]
		return true
	}
}

// A starvedServer greets each connection, and counts its accept errors.
type starvedServer struct {
	t        *testing.T
	loop     *uv.Loop
	addr     netip.AddrPort
	greeted  int
	failures []error
}

func newStarvedServer(t *testing.T) *starvedServer {
	s := &starvedServer{t: t, loop: uvtest.NewLoop(t)}
	listener := newTCP(t, s.loop)
	require.NoError(t, listener.Bind(uvtest.AnyPort))
	require.NoError(t, listener.Listen(0, func(conn *uv.TCP, err error) {
		if err != nil {
			s.failures = append(s.failures, err)
			return
		}
		assert.NoError(t, conn.Write([]byte("hello"), nil))
		conn.Close(func() { s.greeted++ })
	}))
	s.addr = uvtest.Must(listener.LocalAddr())
	uvtest.Must(s.loop.RunNoWait())
	return s
}

func (s *starvedServer) dial() net.Conn {
	conn := uvtest.Must(net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(s.addr)))
	s.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func (s *starvedServer) requireTimersFire() {
	timer, ticks := uvtest.Must(uv.NewTimer(s.loop)), 0
	defer timer.Close(nil)
	require.NoError(s.t, timer.Start(time.Millisecond, time.Millisecond, func() { ticks++ }))
	uvtest.RunUntil(s.t, s.loop, func() bool { return ticks >= 5 })
}

func (s *starvedServer) requireGreeting(conn net.Conn) {
	uvtest.RunUntil(s.t, s.loop, func() bool { return s.greeted > 0 })
	assert.Equal(s.t, "hello", string(uvtest.Must(io.ReadAll(conn))))
}

func TestAListenerOutOfDescriptorsTurnsClientsAway(t *testing.T) {
	uvtest.Isolate(t, func() {
		s := newStarvedServer(t)
		unlucky := s.dial()
		release := takeAllDescriptors(t)
		s.requireTimersFire()
		greeting, _ := io.ReadAll(unlucky) // it ends with EOF or a reset
		assert.Empty(t, greeting)

		for release() {
		}
		s.requireGreeting(s.dial())
		assert.LessOrEqual(t, len(s.failures), 1)
	})
}

// Under a limit of 3, closing the spare descriptor frees nothing, just as when
// another goroutine takes each slot first.
func TestAListenerWithNoSpareDescriptorDoesNotStarveTheLoop(t *testing.T) {
	uvtest.Isolate(t, func() {
		s := newStarvedServer(t)
		patient := s.dial()
		lift := limitDescriptors(t, syscall.Rlimit{Cur: 3})
		s.requireTimersFire()
		lift()

		s.requireGreeting(patient)
		require.LessOrEqual(t, len(s.failures), 1, "a failure that repeats is reported once")
		for _, err := range s.failures {
			assert.ErrorIs(t, err, uv.EMFILE)
		}
	})
}

func TestTheFirstLoopWithFewDescriptors(t *testing.T) {
	uvtest.Isolate(t, func() {
		_ = uvtest.Must(os.Open(os.DevNull)).Close() // Go's own poller needs some
		release := takeAllDescriptors(t)
		refusals := 0
		loop, err := uv.NewLoop()
		for ; err != nil && release(); loop, err = uv.NewLoop() {
			assert.ErrorIs(t, err, uv.EMFILE)
			refusals++
		}
		require.NoError(t, err)
		assert.Positive(t, refusals)
		assert.NoError(t, loop.Close())
	})
}

// Every function meets each shortage from no free descriptor to three.
func TestEveryFunctionWithFewDescriptors(t *testing.T) {
	uvtest.Isolate(t, func() {
		for i := range loopFunctions {
			for free := range 4 {
				withRig(t, free%2 == 0, func(r *rig) {
					rigUDP(r)
					d, f := loopFunction(i)
					args := r.arguments(d, f, nil)
					release := takeAllDescriptors(t)
					for range free {
						release()
					}
					c := r.call(d, f, nil, args)
					r.turn()
					r.runUntil(func() bool { return c.completed >= c.owed })
					for release() {
					}
				})
			}
		}
	})
}
