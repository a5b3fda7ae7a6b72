package loopcore

import (
	"runtime"
	"time"
)

// A busy loop never passes through Go's scheduler. After 10 ms of that, Go's runtime
// takes the loop's processor (its P) away and its monitor thread starts to poll fast,
// which costs about a seventh of the loop's CPU. Calling runtime.Gosched sooner avoids
// it.
const (
	yieldInterval   = 7 * time.Millisecond
	eventsPerSample = 32 // reading the clock costs about as much as an event
)

var processStart = time.Now()

// A yielder calls runtime.Gosched once each yieldInterval while events keep coming.
type yielder struct {
	events uint
	last   time.Duration
}

func (y *yielder) count() {
	if y.events++; y.events%eventsPerSample == 0 {
		y.sample()
	}
}

func (y *yielder) sample() {
	if now := time.Since(processStart); now-y.last >= yieldInterval {
		y.last = now
		runtime.Gosched()
	}
}
