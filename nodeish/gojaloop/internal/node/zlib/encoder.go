package zlib

import (
	"bytes"
	"cmp"
	"context"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

// sliceSize is how much is compressed between two looks at the context.
const sliceSize = 64 << 10

type compressor interface {
	io.WriteCloser
	Flush() error
}

type encoder struct {
	settings
	spares   *spareWriters
	life     context.Context
	writer   compressor // made by the first step, off the loop
	input    []byte
	flush    flush
	level    int
	flushed  flush // the flush just before, which need not be repeated
	output   bytes.Buffer
	total    int64
	finished bool
}

func (e *encoder) feed(input []byte, f flush, level int) { e.input, e.flush, e.level = input, f, level }

func (e *encoder) step(ctx context.Context) (p progress, err error) {
	if e.finished {
		return progress{surplus: len(e.input) > 0}, nil
	}
	if e.writer == nil {
		writer, err := e.newWriter()
		if err != nil {
			return p, err
		}
		e.writer = writer
	}
	if d, ok := e.writer.(*deflater); ok && d.level != e.level {
		if e.flushed == flushNone {
			err = d.Flush()
		}
		if err = cmp.Or(err, d.begin(e.level, nil)); err != nil {
			return p, err
		}
	}
	for len(e.input) > 0 && e.output.Len() < stepSize {
		if err := cmp.Or(ctx.Err(), e.life.Err()); err != nil {
			return p, err
		}
		n, err := e.writer.Write(e.input[:min(len(e.input), sliceSize)])
		if err != nil {
			return p, err
		}
		e.input, e.flushed = e.input[n:], flushNone
		e.total += int64(n)
		p.used += n
	}
	if p.more = len(e.input) > 0; !p.more {
		e.input = nil
		err = e.conclude()
	}
	p.output = bytes.Clone(e.output.Bytes())
	e.output.Reset()
	return p, err
}

// conclude does the flush that follows the input.
func (e *encoder) conclude() error {
	before := e.flushed
	e.flushed = e.flush
	if e.pledgedSize >= 0 && (e.total > e.pledgedSize || e.flush == flushFinish && e.total < e.pledgedSize) {
		return failure("ZSTD_error_srcSize_wrong", "Src size is incorrect")
	}
	if e.flush == flushFinish {
		writer := e.writer
		e.finished, e.writer = true, nil
		return writer.Close()
	}
	if e.flush <= before {
		return nil
	}
	err := e.writer.Flush()
	if d, ok := e.writer.(*deflater); ok && e.flush == flushFull {
		d.forget()
	}
	return err
}

func (e *encoder) newWriter() (compressor, error) {
	switch e.format {
	case "brotli":
		return brotli.NewWriterOptions(&e.output, brotli.WriterOptions{Quality: e.level, LGWin: min(e.windowBits, 24)}), nil
	case "zstd":
		return e.newZstdWriter()
	}
	return newDeflater(&e.output, e.settings, e.level, e.spares)
}

func (e *encoder) newZstdWriter() (compressor, error) {
	options := []zstd.EOption{
		zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true), zstd.WithEncoderCRC(e.checksum),
		zstd.WithEncoderLevel(zstd.EncoderLevelFromZstd(e.level)),
		zstd.WithWindowSize(1 << min(cmp.Or(e.windowBits, 21), zstdWindowBits)),
	}
	if isZstdDictionary(e.dictionary) {
		options = append(options, zstd.WithEncoderDict(e.dictionary))
	} else if len(e.dictionary) > 0 {
		options = append(options, zstd.WithEncoderDictRaw(0, e.dictionary))
	}
	writer, err := zstd.NewWriter(nil, options...)
	if err != nil {
		return nil, err
	}
	writer.ResetContentSize(&e.output, e.pledgedSize)
	return writer, nil
}

// zstdWindowBits gives the largest window that zstd's decoders accept by default.
const zstdWindowBits = 27

// isZstdDictionary tells a trained dictionary from plain content.
func isZstdDictionary(p []byte) bool { return bytes.HasPrefix(p, []byte{0x37, 0xa4, 0x30, 0xec}) }
