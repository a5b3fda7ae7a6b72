package stream

import (
	"errors"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// Config implements a stream, as the options of Node's constructors do. Each
// function may answer at once or later, and a panic in one destroys the stream.
// To make a stream type of your own, embed the stream that it gives.
type Config struct {
	// Read asks for data. It answers through the feed, with Push, End or Fail,
	// and is not called again before that. It may be nil if data is pushed unasked.
	Read func(feed *Feed)
	// Write takes bytes, and may use p until it calls done. There is one call at a time;
	// whatever is written meanwhile is joined and passed to the next call.
	Write func(p []byte, done func(error))
	// Final, if set, runs after End and the last Write, before the finish event.
	Final func(done func(error))
	// Destroy, if set, releases what the stream holds. It runs exactly once, after a normal
	// end too, and perhaps while a Read or Write is unanswered. If err is nil, an error
	// given to done becomes the stream's error.
	Destroy func(err error, done func(error))
	// HighWaterMark is in bytes. Below 1 it is [DefaultHighWaterMark].
	HighWaterMark int
}

// A Feed is the producer's side of a [Readable].
type Feed struct{ stream *Base }

// Push adds p, which the stream keeps. It reports false once the buffer has
// reached the high-water mark; stop then until Config.Read is called.
func (f *Feed) Push(p []byte) bool { return ControlOf(f.stream).Push(p) }

// End says that no more data will come (push(null)).
func (f *Feed) End() { ControlOf(f.stream).PushEnd() }

// Fail destroys the stream with err.
func (f *Feed) Fail(err error) { f.stream.Destroy(err) }

// NewReadable makes a readable stream, and the feed that fills it.
func NewReadable(rt *nodeish.Runtime, config Config) (Readable, *Feed) {
	c := newCustom(rt, config, Options{Readable: true})
	return struct{ Readable }{&c.stream}, &c.feed
}

// NewWritable makes a writable stream. It panics if config.Write is nil.
func NewWritable(rt *nodeish.Runtime, config Config) Writable {
	return struct{ Writable }{&newCustom(rt, config, Options{Writable: true}).stream}
}

// NewDuplex makes a stream whose two sides end independently, and the feed that
// fills its readable side. It panics if config.Write is nil.
func NewDuplex(rt *nodeish.Runtime, config Config) (Duplex, *Feed) {
	c := newCustom(rt, config, Options{Readable: true, Writable: true})
	return &c.stream, &c.feed
}

var errAnsweredTwice = errors.New("stream: a Config function called done twice")

// custom drives a stream with the functions of a Config.
type custom struct {
	stream Base
	feed   Feed
	config Config
}

func newCustom(rt *nodeish.Runtime, config Config, sides Options) *custom {
	if sides.Writable && config.Write == nil {
		panic(errors.New("stream: Config.Write is nil"))
	}
	c := &custom{config: config}
	c.feed.stream = &c.stream
	sides.AllowHalfOpen, sides.HighWaterMark = true, config.HighWaterMark
	ControlOf(&c.stream).Init(rt, c, sides)
	return c
}

func (c *custom) Read() {
	if c.config.Read != nil {
		c.config.Read(&c.feed)
	}
}

func (c *custom) Write(p []byte) {
	c.call(Control.Wrote, func(done func(error)) { c.config.Write(p, done) })
}

func (c *custom) Final() { c.call(Control.Finished, c.config.Final) }

func (c *custom) Destroy(err error) {
	if c.config.Destroy == nil {
		ControlOf(&c.stream).Closed(nil)
		return
	}
	c.call(Control.Closed, func(done func(error)) { c.config.Destroy(err, done) })
}

// call runs f, if there is one, and passes its one answer on.
func (c *custom) call(answer func(Control, error), f func(done func(error))) {
	control := ControlOf(&c.stream)
	if f == nil {
		answer(control, nil)
		return
	}
	answered := false
	done := func(err error) {
		if answered {
			c.stream.failOrReport(errors.Join(errAnsweredTwice, err))
			return
		}
		answered = true
		answer(control, err)
	}
	switch err := c.stream.Runtime().Try(func() { f(done) }); {
	case err == nil:
	case answered:
		c.stream.failOrReport(err)
	default:
		done(err)
	}
}
