package websocket

import (
	"bytes"
	"compress/flate"
	"io"
	"sync"
)

// No message refers to an earlier one, so a compressor is needed only within one
// call, and all connections share a few.
var (
	deflaters = sync.Pool{New: func() any {
		d := new(deflater)
		d.writer, _ = flate.NewWriter(&d.output, flate.BestSpeed) // the level is valid
		return d
	}}
	inflaters = sync.Pool{New: func() any {
		f := new(inflater)
		f.reader = flate.NewReader(&f.input)
		return f
	}}
)

// leastCompressed is the size below which compressing gains too little for its cost.
const leastCompressed = 256

const (
	// flushMark ends each compressed message, and is left out on the wire.
	flushMark = "\x00\x00\xff\xff"
	// streamEnd is flushMark and an empty last block, at which package flate stops.
	streamEnd = flushMark + "\x01\x00\x00\xff\xff"
)

type deflater struct {
	writer *flate.Writer
	output bytes.Buffer
}

// deflate returns p compressed, or false if that is not worth while.
func deflate(p []byte) (compressed []byte, ok bool) {
	if len(p) < leastCompressed {
		return nil, false
	}
	d := deflaters.Get().(*deflater)
	d.writer.Reset(&d.output)
	_, _ = d.writer.Write(p) // a bytes.Buffer never fails
	_ = d.writer.Flush()
	compressed = bytes.TrimSuffix(d.output.Bytes(), []byte(flushMark))
	d.output = bytes.Buffer{}
	deflaters.Put(d)
	return compressed, len(compressed) < len(p)
}

type inflater struct {
	reader  io.Reader
	input   bytes.Reader
	scratch [256 << 10]byte
}

// inflate returns the message that p holds. A long one is inflated twice, first only
// to measure it, so that one which passes the limit is never stored.
func inflate(p []byte, limit int) ([]byte, *CloseError) {
	if len(p) == 0 {
		return nil, nil
	}
	p = append(p, streamEnd...)
	f := inflaters.Get().(*inflater)
	defer func() {
		f.input.Reset(nil)
		inflaters.Put(f)
	}()
	size, err := f.run(p, f.scratch[:], limit)
	switch {
	case size > limit:
		return nil, tooLarge(limit)
	case err != nil:
		return nil, invalidData("a compressed message is corrupt")
	case size <= len(f.scratch):
		return bytes.Clone(f.scratch[:size]), nil
	}
	message := make([]byte, size)
	_, _ = f.run(p, message, limit) // it has succeeded on these bytes already
	return message, nil
}

// run inflates p into ring, starting over at its front whenever it is full. It returns
// the number of bytes, and stops soon after that passes limit.
func (f *inflater) run(p, ring []byte, limit int) (size int, err error) {
	// A sender may mark a block as the last, and then go on with more.
	for f.input.Reset(p); f.input.Len() > len(streamEnd); {
		err = f.reader.(flate.Resetter).Reset(&f.input, nil)
		for err == nil && size <= limit {
			var n int
			n, err = f.reader.Read(ring[size%len(ring):])
			size += n
		}
		if err != io.EOF { //nolint:errorlint // package flate gives it bare
			return size, err
		}
	}
	return size, nil
}
