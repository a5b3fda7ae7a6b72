// Package tracefile writes Chrome's trace-event JSON, in the array form.
package tracefile

import (
	"bufio"
	"encoding/json"
	"io"
	"time"
)

// The types of event, which the format calls phases.
const (
	Begin      = "B"
	End        = "E"
	Instant    = "i"
	FlowStart  = "s"
	FlowEnd    = "f"
	AsyncBegin = "b"
	AsyncEnd   = "e"
	Metadata   = "M"
)

// An Event is one element of the array.
type Event struct {
	Type     string  `json:"ph"`
	Name     string  `json:"name,omitempty"`
	Category string  `json:"cat,omitempty"`
	Micros   float64 `json:"ts"`
	Process  int     `json:"pid"`
	Thread   int     `json:"tid"`
	ID       uint64  `json:"id,omitempty"`
	Binding  string  `json:"bp,omitempty"`
	Args     Args    `json:"args,omitzero"`
}

// Args is what a viewer shows for the selected event.
type Args struct {
	Name    string `json:"name,omitempty"`
	Subject string `json:"subject,omitempty"`
	Site    string `json:"site,omitempty"`
}

// A Writer records one thread. After a failed write it drops events, and Close
// returns the error.
type Writer struct {
	out    *bufio.Writer
	start  time.Time
	last   time.Duration
	lastID uint64
	open   []Event // the end of each open slice, outermost first
	lead   string
}

// NewWriter starts a trace of the named thread.
func NewWriter(out io.Writer, thread string) *Writer {
	w := &Writer{out: bufio.NewWriterSize(out, 64<<10), start: time.Now(), lead: "[\n"}
	w.write(0, Event{Type: Metadata, Name: "thread_name", Args: Args{Name: thread}})
	return w
}

// Now reads the trace's clock. No two readings are equal, so a viewer that sorts
// by time keeps the order even where the system's clock is coarse.
func (w *Writer) Now() time.Duration {
	w.last = max(time.Since(w.start), w.last+2)
	return w.last
}

// Begin opens a slice inside the open ones.
func (w *Writer) Begin(category, name string, args Args) {
	w.open = append(w.open, Event{Type: End, Category: category, Name: name})
	w.write(w.Now(), Event{Type: Begin, Category: category, Name: name, Args: args})
}

// End closes the innermost slice. It repeats the slice's name and category, which the
// format leaves optional, because Chrome's DevTools cannot load a trace without them.
func (w *Writer) End() {
	last := len(w.open) - 1
	w.write(w.Now(), w.open[last])
	w.open = w.open[:last]
}

// Arrow draws an arrow from the slice that was innermost at the given time to the one
// that is innermost now.
func (w *Writer) Arrow(from time.Duration) {
	w.lastID++
	e := Event{Type: FlowStart, Category: "flow", Name: "scheduled", ID: w.lastID}
	w.write(from, e)
	e.Type, e.Binding = FlowEnd, "e"
	w.write(w.Now(), e)
}

// Mark records a moment.
func (w *Writer) Mark(name string) {
	w.write(w.Now(), Event{Type: Instant, Category: "mark", Name: name})
}

// BeginAsync opens a slice on a track of its own, and returns what ends it.
func (w *Writer) BeginAsync(category, name string, args Args) (end func()) {
	w.lastID++
	e := Event{Type: AsyncBegin, Category: category, Name: name, ID: w.lastID, Args: args}
	w.write(w.Now(), e)
	e.Type, e.Args = AsyncEnd, Args{}
	return func() { w.write(w.Now(), e) }
}

// Close ends the open slices and the array, and flushes.
func (w *Writer) Close() error {
	for len(w.open) > 0 {
		w.End()
	}
	_, _ = w.out.WriteString("\n]\n") // Flush returns any error
	return w.out.Flush()
}

func (w *Writer) write(at time.Duration, e Event) {
	e.Micros, e.Process, e.Thread = float64(at)/float64(time.Microsecond), 1, 1
	text, _ := json.Marshal(e)       // strings and finite numbers always encode
	_, _ = w.out.WriteString(w.lead) // Flush returns any error
	_, _ = w.out.Write(text)
	w.lead = ",\n"
}
