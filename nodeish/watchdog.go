package nodeish

import (
	"bytes"
	"cmp"
	"log/slog"
	"runtime"
	"sync"
	"time"

	"github.com/uvgo-dev/uvgo/internal/runconfig"
)

// WithBlockWarning logs a warning, once, for each callback that holds the loop for
// longer than limit, counting the ticks and microtasks that follow it. The warning
// comes while the loop is still blocked, with the attributes queue, blocked (the
// time so far), stack and, under [WithDebug], site: the line that scheduled it.
// There is no stack if the callback ended before it could be taken.
//
// A nil logger means [slog.Default], and a limit of zero or less turns warnings
// off. Taking a stack pauses the whole program, for longer the more goroutines it has.
func WithBlockWarning(limit time.Duration, logger *slog.Logger) Option {
	return func(c *runconfig.Config) { c.BlockLimit, c.BlockLog = limit, logger }
}

// A watchdog has a Go timer running while the loop is in a callback.
type watchdog struct {
	limit time.Duration
	log   *slog.Logger
	timer *time.Timer
	// logging counts the warnings in progress on the timer's goroutines.
	logging sync.WaitGroup

	mu      sync.Mutex
	current *watchedCallback // nil at rest, and once reported
	// goroutines holds the numbers of the loop's goroutine and its coroutines, as a
	// stack dump prints them.
	goroutines map[string]bool
	storage    watchedCallback
}

type watchedCallback struct {
	queue queue
	site  string
	start time.Time
}

func newWatchdog(limit time.Duration, log *slog.Logger) *watchdog {
	w := &watchdog{limit: limit, log: log, goroutines: map[string]bool{}}
	w.timer = time.AfterFunc(limit, w.bark)
	w.timer.Stop()
	w.enrol()
	return w
}

// enrol notes that the calling goroutine runs the loop's callbacks.
func (w *watchdog) enrol() (leave func()) {
	var header [64]byte
	name, _ := splitStack(header[:runtime.Stack(header[:], false)])
	w.mu.Lock()
	defer w.mu.Unlock()
	w.goroutines[name] = true
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.goroutines, name)
	}
}

// splitStack cuts "goroutine 7 [running]:…" into its name and what follows "[".
func splitStack(stack []byte) (name string, state []byte) {
	id, rest, _ := bytes.Cut(bytes.TrimPrefix(stack, []byte("goroutine ")), []byte(" "))
	_, state, _ = bytes.Cut(rest, []byte("["))
	return string(id), state
}

func (w *watchdog) watch(q queue, site string) {
	w.rest()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.storage = watchedCallback{q, site, time.Now()}
	w.current = &w.storage
	w.timer.Reset(w.limit)
}

// rest ends the watch, and reports a callback that the timer has missed.
func (w *watchdog) rest() {
	w.mu.Lock()
	c := w.current
	w.current = nil
	w.mu.Unlock()
	if c == nil {
		return
	}
	w.timer.Stop()
	if blocked := time.Since(c.start); blocked >= w.limit {
		w.warn(*c, blocked, "")
	}
}

// bark is the timer's function, and logs the warning. It takes the stack while holding
// the lock, which keeps the loop from moving on to another callback, and logs after
// releasing it.
func (w *watchdog) bark() {
	w.mu.Lock()
	if w.current == nil || time.Since(w.current.start) < w.limit {
		w.mu.Unlock()
		return
	}
	c, blocked, stack := *w.current, time.Since(w.current.start), w.runningStack()
	w.current = nil
	w.logging.Add(1)
	w.mu.Unlock()
	defer w.logging.Done()
	w.warn(c, blocked, stack)
}

// runningStack finds the one goroutine of the loop that is not waiting for another.
func (w *watchdog) runningStack() string {
	const most = 256 << 20
	dump := make([]byte, 256<<10)
	n := runtime.Stack(dump, true)
	for n == len(dump) && n < most {
		dump = make([]byte, 4*n)
		n = runtime.Stack(dump, true)
	}
	for stack := range bytes.SplitSeq(dump[:n], []byte("\n\n")) {
		if name, state := splitStack(stack); w.goroutines[name] && !bytes.HasPrefix(state, []byte("coroutine")) {
			return string(stack)
		}
	}
	return ""
}

func (w *watchdog) warn(c watchedCallback, blocked time.Duration, stack string) {
	attrs := []any{slog.String("queue", string(c.queue)), slog.Duration("blocked", blocked)}
	if c.site != "" {
		attrs = append(attrs, slog.String("site", c.site))
	}
	if stack != "" {
		attrs = append(attrs, slog.String("stack", stack))
	}
	cmp.Or(w.log, slog.Default()).Warn("a callback is blocking the event loop", attrs...)
}
