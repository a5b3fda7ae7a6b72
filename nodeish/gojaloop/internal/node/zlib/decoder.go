package zlib

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
)

// readSize is how much the readers take, and yield, at a time.
const readSize = 32 << 10

// A decoder runs one of the libraries' readers, which pull their input, on a goroutine of
// its own. That takes turns with the caller of step: it pauses when its Read has no input,
// or when its Write has gathered enough.
type decoder struct {
	settings
	life   context.Context // ends the goroutine
	resume chan struct{}
	paused chan struct{} // closed when the goroutine ends

	input    []byte
	flush    flush
	progress progress
	ended    bool
	err      error
}

func newDecoder(life context.Context, s settings, running *sync.WaitGroup) *decoder {
	d := &decoder{settings: s, life: life, resume: make(chan struct{}), paused: make(chan struct{})}
	running.Go(d.run)
	return d
}

func (d *decoder) feed(input []byte, f flush, _ int) { d.input, d.flush = input, f }

func (d *decoder) step(context.Context) (progress, error) {
	if d.ended {
		return progress{surplus: len(d.input) > 0}, d.err
	}
	select {
	case d.resume <- struct{}{}:
	case <-d.life.Done():
		return progress{}, d.life.Err()
	}
	_, alive := <-d.paused
	p := d.progress
	d.progress, d.ended = progress{}, !alive
	if d.err != nil && len(p.output) > 0 {
		p.more = true // the next step reports the error
		return p, nil
	}
	return p, d.err
}

func (d *decoder) run() {
	defer close(d.paused)
	defer func() {
		if p := recover(); p != nil && p != errAbandoned { //nolint:errorlint // it is the very value
			d.err = dataError(fmt.Sprint(p))
		}
	}()
	d.await()
	source := bufio.NewReaderSize(d, readSize)
	unread, err := decompress(d, source, d.settings)
	switch {
	case err == nil:
		unread += source.Buffered()
		d.progress.used -= unread
		d.progress.surplus = unread+len(d.input) > 0
	case !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
		d.err = err
	case d.flush == flushFinish:
		d.err = failure("Z_BUF_ERROR", "unexpected end of file")
	}
}

// errAbandoned unwinds the goroutine between steps, when it must not touch the decoder.
var errAbandoned = errors.New("the stream is closed")

func (d *decoder) await() {
	select {
	case <-d.resume:
	case <-d.life.Done():
		panic(errAbandoned)
	}
}

func (d *decoder) pause() {
	d.paused <- struct{}{}
	d.await()
}

func (d *decoder) Read(p []byte) (int, error) {
	for len(d.input) == 0 {
		if d.input = nil; d.flush >= flushCut {
			return 0, io.EOF
		}
		d.pause()
	}
	if err := d.life.Err(); err != nil {
		return 0, err
	}
	n := copy(p, d.input)
	d.input = d.input[n:]
	d.progress.used += n
	return n, nil
}

func (d *decoder) Write(p []byte) (int, error) {
	if len(p) >= readSize/2 { // more is likely to follow
		d.progress.output = slices.Grow(d.progress.output, stepSize+readSize-len(d.progress.output))
	}
	d.progress.output = append(d.progress.output, p...)
	if len(d.progress.output) >= stepSize {
		d.progress.more = true
		d.pause()
	}
	return len(p), nil
}
