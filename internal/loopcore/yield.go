package loopcore

import (
	"runtime"
	"time"
	_ "unsafe" // for go:linkname
)

// A busy loop never passes through Go's scheduler. After 10 ms of that the
// runtime takes its P away and its monitor thread starts to poll fast, which
// costs about a seventh of the loop's CPU. Yielding sooner avoids it.
const (
	yieldInterval   = 7 * time.Millisecond
	eventsPerSample = 32 // reading the clock costs about as much as an event
)

// With no P to spare, the collector's worker runs only when the loop yields, and
// until it has finished every allocation and pointer write is slow. A few early
// yields see it through a small heap. On a large one more would only cost.
const (
	markingInterval = 300 * time.Microsecond
	mostEarlyYields = 8
)

// writeBarrier is enabled while the collector marks. The runtime has promised to
// keep it (go.dev/issue/67401).
//
//go:linkname writeBarrier runtime.writeBarrier
var writeBarrier struct {
	enabled bool
	_       [3]byte
	_       uint64
}

var processStart = time.Now()

type yielder struct {
	events      uint
	earlyYields int // since marking began
	last        time.Duration
}

func (y *yielder) count() {
	y.events++
	if y.events%eventsPerSample == 0 || writeBarrier.enabled && y.earlyYields < mostEarlyYields {
		y.sample()
	}
}

func (y *yielder) sample() {
	now := time.Since(processStart)
	early := writeBarrier.enabled && y.earlyYields < mostEarlyYields && now-y.last >= markingInterval
	if early {
		y.earlyYields++
	}
	if early || now-y.last >= yieldInterval {
		y.last = now
		runtime.Gosched()
	}
	if !writeBarrier.enabled {
		y.earlyYields = 0
	}
}
