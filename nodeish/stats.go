package nodeish

import (
	"math/bits"
	"sync"
	"time"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// Stats is a runtime's counters at one moment. Its times are real, whatever clock
// drives the timers. It encodes as JSON, with durations in nanoseconds, so an
// expvar.Func can return it.
type Stats struct {
	Turns uint64 // completed turns of the loop
	// Idle is the time spent waiting for events, and Busy is the rest.
	Busy, Idle time.Duration
	// Utilization is Busy's share of the time, from 0 to 1
	// (performance.eventLoopUtilization).
	Utilization float64
	Delay       Delay
	// What is open or in flight, whether or not it keeps the loop alive.
	Handles, Requests, Files int

	delays histogram
}

// Delay describes how long turns of the loop were busy. An event that arrives just as a
// turn's work begins has to wait that long for the next turn. The main function counts
// as part of the first turn. Each figure is rounded up, by at most an eighth or 1 µs.
type Delay struct {
	P50, P90, P99, Max time.Duration
}

// Stats returns the counters since Run began, which are always kept. Any goroutine
// may call it, also while a callback blocks the loop and after Run has returned.
func (rt *Runtime) Stats() Stats {
	open := func(class loopcore.Class) int { return int(rt.core.Open[class].Load()) }
	s := Stats{
		Handles:  open(loopcore.Handle),
		Requests: open(loopcore.PoolRequest) + open(loopcore.SocketRequest),
		Files:    open(loopcore.File),
	}
	rt.meter.read(&s)
	return s.derive()
}

// Since returns the turns, times and delays between earlier and s. What is open
// stays as in s.
func (s Stats) Since(earlier Stats) Stats {
	s.Turns -= min(earlier.Turns, s.Turns)
	s.Busy, s.Idle = max(s.Busy-earlier.Busy, 0), max(s.Idle-earlier.Idle, 0)
	for i, count := range earlier.delays {
		s.delays[i] -= min(count, s.delays[i])
	}
	return s.derive()
}

func (s Stats) derive() Stats {
	s.Utilization = float64(s.Busy) / float64(max(s.Busy+s.Idle, 1))
	at := s.delays.percentile
	s.Delay = Delay{at(50), at(90), at(99), at(100)}
	return s
}

// A meter keeps the counters. libuv measures the idle time, under a lock of its own.
type meter struct {
	start time.Time
	// Only the loop uses these: the readings at the end of the last turn.
	lastElapsed, lastIdle time.Duration

	mu         sync.Mutex
	loop       *cbridge.Loop // nil once busy and idle are final
	busy, idle time.Duration
	turns      uint64
	delays     histogram
}

func (m *meter) begin(loop *cbridge.Loop) {
	loop.MeasureIdleTime()
	m.loop, m.start = loop, time.Now()
}

// countTurn asks C for the idle time only if the turn may have waited.
func (m *meter) countTurn(mayHaveWaited bool) {
	idle := m.lastIdle
	if mayHaveWaited {
		idle = time.Duration(m.loop.IdleTime())
	}
	elapsed := time.Since(m.start)
	bucket := bucketOf(elapsed - m.lastElapsed - (idle - m.lastIdle))
	m.lastElapsed, m.lastIdle = elapsed, idle
	m.mu.Lock()
	m.turns++
	m.delays[bucket]++
	m.mu.Unlock()
}

func (m *meter) read(s *Stats) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.update()
	s.Turns, s.Busy, s.Idle, s.delays = m.turns, m.busy, m.idle, m.delays
}

func (m *meter) update() {
	if m.loop != nil {
		m.idle = time.Duration(m.loop.IdleTime())
		m.busy = max(time.Since(m.start)-m.idle, 0)
	}
}

// stop must come before the C loop is freed. It may be called twice.
func (m *meter) stop() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.update()
	m.loop = nil
}

// A histogram counts microseconds, in eight buckets for each doubling. The last
// bucket is at about ten hours.
type histogram [33 * bucketsPerDoubling]uint64

const bucketsPerDoubling = 8

func bucketOf(d time.Duration) int {
	micros := uint64(max(d, 0) / time.Microsecond)
	shift := bits.Len64(micros / (2 * bucketsPerDoubling))
	return min(shift*bucketsPerDoubling+int(micros>>shift), len(histogram{})-1)
}

// ceilingOf returns the least duration that falls past a bucket.
func ceilingOf(bucket int) time.Duration {
	shift := max(bucket/bucketsPerDoubling-1, 0)
	return time.Duration(bucket-shift*bucketsPerDoubling+1) << shift * time.Microsecond
}

func (h *histogram) percentile(p uint64) time.Duration {
	var total, seen uint64
	for _, count := range h {
		total += count
	}
	for bucket, count := range h {
		if seen += count; count > 0 && seen*100 >= total*p {
			return ceilingOf(bucket)
		}
	}
	return 0
}
