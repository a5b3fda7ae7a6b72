//go:build unix

package uv_test

import (
	"io"
	"net"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

// A starvedServer greets each connection, and counts its accept errors.
type starvedServer struct {
	t        *testing.T
	loop     *uv.Loop
	listener *uv.TCP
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
	t.Cleanup(func() { listener.Close(nil) })
	s.listener, s.addr = listener, uvtest.Must(listener.LocalAddr())
	uvtest.Must(s.loop.RunNoWait())
	return s
}

func (s *starvedServer) dial() net.Conn {
	conn := uvtest.Must(net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(s.addr)))
	s.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// requireLoopRests counts the iterations until a timer fires. A loop that spins
// makes thousands.
func (s *starvedServer) requireLoopRests() {
	timer, fired, iterations := uvtest.Must(uv.NewTimer(s.loop)), false, 0
	defer timer.Close(nil)
	require.NoError(s.t, timer.Start(100*time.Millisecond, 0, func() { fired = true }))
	for ; !fired; iterations++ {
		uvtest.Must(s.loop.RunOnce())
	}
	require.Less(s.t, iterations, 100)
}

func (s *starvedServer) requireGreeting(conn net.Conn) {
	uvtest.RunUntil(s.t, s.loop, func() bool { return s.greeted > 0 })
	assert.Equal(s.t, "hello", string(uvtest.Must(io.ReadAll(conn))))
}

func TestAListenerOutOfDescriptorsSaysSoOnceAndKeepsItsClients(t *testing.T) {
	uvtest.Isolate(t, func() {
		s := newStarvedServer(t)
		patient := s.dial()
		hoard := uvtest.TakeAllDescriptors(t)
		s.requireLoopRests()
		require.Len(t, s.failures, 1)
		assert.ErrorIs(t, s.failures[0], uv.EMFILE)
		assert.ErrorContains(t, s.failures[0], "accept "+s.addr.String())

		hoard.Release(1)
		s.requireGreeting(patient)
		assert.Len(t, s.failures, 1)
	})
}

func TestAShortageThatComesAndGoesIsReportedOnceASecond(t *testing.T) {
	uvtest.Isolate(t, func() {
		s := newStarvedServer(t)
		start := s.loop.Now()
		for round := 0; len(s.failures) < 2; round++ {
			client := s.dial()
			hoard := uvtest.TakeAllDescriptors(t)
			s.requireLoopRests()
			hoard.ReleaseAll()
			uvtest.RunUntil(t, s.loop, func() bool { return s.greeted > round })
			require.NoError(t, client.Close())
		}
		assert.GreaterOrEqual(t, s.loop.Now()-start, time.Second)
	})
}

func TestAListenerOutOfDescriptorsCanBeUnreferencedAndClosed(t *testing.T) {
	uvtest.Isolate(t, func() {
		s := newStarvedServer(t)
		s.dial()
		uvtest.TakeAllDescriptors(t)
		uvtest.RunUntil(t, s.loop, func() bool { return len(s.failures) > 0 })
		assert.True(t, s.listener.Active())
		assert.True(t, s.loop.Alive())
		s.listener.Unref()
		assert.False(t, s.loop.Alive())
		s.listener.Ref()
		s.listener.Close(nil)
		require.NoError(t, s.loop.Run())
	})
}

func TestTheFirstLoopWithFewDescriptors(t *testing.T) {
	uvtest.Isolate(t, func() {
		hoard := uvtest.TakeAllDescriptors(t)
		refusals := 0
		loop, err := uv.NewLoop()
		for ; err != nil && hoard.Release(1); loop, err = uv.NewLoop() {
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
					hoard := uvtest.TakeAllDescriptors(t)
					hoard.Release(free)
					c := r.call(d, f, nil, args)
					r.turn()
					r.runUntil(func() bool { return c.completed >= c.owed })
					hoard.ReleaseAll()
				})
			}
		}
	})
}
