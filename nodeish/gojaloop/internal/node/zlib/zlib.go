// Package zlib is the Go half of node:zlib.
package zlib

import (
	"bytes"
	"context"
	"hash/crc32"
	"math"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

// stepSize is about the most that a step puts out, so that a bomb unfolds only as fast as it is read.
const stepSize = 128 << 10

// A flush says what follows the input.
type flush int

const (
	flushNone   flush = iota
	flushSync         // the reader is to get all that has been written
	flushFull         // and what comes later does not refer back
	flushCut          // nothing, though the data may be incomplete
	flushFinish       // nothing
)

type settings struct {
	format      string
	windowBits  int
	dictionary  []byte
	checksum    bool
	pledgedSize int64 // or -1
}

// progress is what a step has done.
type progress struct {
	output  []byte
	used    int  // bytes of input; negative if some that an earlier step read ahead lie past the end
	more    bool // another step is due before new input
	surplus bool // the data ended before the input did
}

// A codec compresses or decompresses in steps. One goroutine at a time may use it.
type codec interface {
	feed(input []byte, f flush, level int)
	step(ctx context.Context) (progress, error)
}

type stream struct {
	codec codec // nil once closed
	stop  context.CancelFunc
	busy  atomic.Bool
}

type binding struct {
	*host.Host
	worker   *host.Worker
	life     context.Context
	spares   spareWriters
	decoders sync.WaitGroup
}

// Binding is described in binding.d.ts.
func Binding(h *host.Host) host.Members {
	life, end := context.WithCancel(h.RT.RootScope().Context())
	b := &binding{Host: h, worker: h.NewWorker(), life: life}
	h.OnClose(func() {
		end()
		b.decoders.Wait()
	})
	return host.Members{
		"open": b.open, "step": b.step,
		"close": func(a host.Args) goja.Value {
			s := host.Unwrap[*stream](a, 0)
			s.stop()
			s.codec = nil
			return nil
		},
		"crc32": func(a host.Args) goja.Value {
			return h.VM.ToValue(crc32.Update(uint32(a.Int(1, 0, math.MaxUint32)), crc32.IEEETable, a.Data(0)))
		},
	}
}

func (b *binding) open(a host.Args) goja.Value {
	config := settings{
		format: a.String(0), windowBits: int(a.Int(2, 0, 31)),
		dictionary: bytes.Clone(a.Bytes(3)), checksum: a.Bool(4), pledgedSize: a.Int(5, -1, 1<<53),
	}
	life, stop := context.WithCancel(b.life)
	s := &stream{stop: stop}
	if a.Bool(1) {
		s.codec = &encoder{settings: config, life: life, spares: &b.spares}
	} else {
		s.codec = newDecoder(life, config, &b.decoders)
	}
	// A script need not close a stream that it drops.
	runtime.AddCleanup(s, func(stop context.CancelFunc) { stop() }, stop)
	return host.Wrap(b.Host, s)
}

func (b *binding) step(a host.Args) goja.Value {
	s := host.Unwrap[*stream](a, 1)
	if s.codec == nil || s.busy.Load() {
		b.Throw(&host.Error{Type: "Error", Code: "ERR_INVALID_STATE", Message: "Invalid state: the zlib stream is closed, or a write is in progress"})
	}
	c := s.codec
	if a.Has(2) {
		c.feed(bytes.Clone(a.Bytes(2)), flush(a.Int(3, 0, int64(flushFinish))), int(a.Int(4, math.MinInt32, math.MaxInt32)))
	}
	s.busy.Store(true)
	return b.worker.Run(a, func(ctx context.Context) (func() goja.Value, error) {
		defer s.busy.Store(false)
		p, err := c.step(ctx)
		return func() goja.Value { return b.VM.NewArray(b.ArrayBuffer(p.output), p.used, p.more, p.surplus) }, err
	})
}

func failure(code, message string) error {
	return &host.Error{Type: "Error", Code: code, Message: message}
}
