package zlib

import (
	"bytes"
	"encoding/binary"
	"hash"
	"hash/adler32"
	"hash/crc32"
	"sync"

	"github.com/klauspost/compress/flate"
)

const (
	methodDeflate = 8
	maxWindowBits = 15
	defaultLevel  = 6
	hasDictionary = 0x20 // a flag in zlib's header
	gzipMagic     = "\x1f\x8b"
	gzipFromUnix  = 3
)

// spareWriters holds, for each level, writers with a full window that have finished. To make
// one takes far longer than to compress a short message.
type spareWriters [flate.BestCompression - flate.HuffmanOnly + 1]sync.Pool

// A deflater writes deflate data, bare or in the frame of zlib or gzip. The library's own
// writers for those can neither change their level nor forget their history.
type deflater struct {
	*flate.Writer
	spares            *spareWriters
	home              *sync.Pool // where Writer goes when it has finished, or nil
	output            *bytes.Buffer
	format            string
	level, windowBits int
	sum               hash.Hash32 // nil if there is no frame
	size              uint32
}

func newDeflater(output *bytes.Buffer, s settings, level int, spares *spareWriters) (*deflater, error) {
	d := &deflater{output: output, spares: spares, format: s.format, windowBits: min(max(s.windowBits, 9), maxWindowBits)}
	switch s.format {
	case "gzip":
		d.sum, s.dictionary = crc32.NewIEEE(), nil
		output.Write(gzipHeader(level))
	case "zlib":
		d.sum = adler32.New()
		output.Write(zlibHeader(level, d.windowBits, s.dictionary))
	}
	return d, d.begin(level, s.dictionary)
}

func gzipHeader(level int) []byte {
	var effort byte
	switch level {
	case flate.BestCompression:
		effort = 2
	case flate.HuffmanOnly, flate.NoCompression, flate.BestSpeed:
		effort = 4
	}
	return append([]byte(gzipMagic), methodDeflate, 0, 0, 0, 0, 0, effort, gzipFromUnix)
}

func zlibHeader(level, windowBits int, dictionary []byte) []byte {
	header := uint16(windowBits-8)<<12 | methodDeflate<<8
	switch {
	case level == flate.DefaultCompression || level == defaultLevel:
		header |= 2 << 6
	case level > defaultLevel:
		header |= 3 << 6
	case level > flate.BestSpeed:
		header |= 1 << 6
	}
	var id []byte
	if len(dictionary) > 0 {
		header |= hasDictionary
		id = binary.BigEndian.AppendUint32(nil, adler32.Checksum(dictionary))
	}
	return append(binary.BigEndian.AppendUint16(nil, header+31-header%31), id...)
}

// begin starts a run of blocks, which refer back to dictionary alone.
func (d *deflater) begin(level int, dictionary []byte) (err error) {
	d.level = level
	if level == flate.DefaultCompression {
		level = defaultLevel
	}
	if d.windowBits < maxWindowBits && level > flate.NoCompression {
		d.home = nil
		d.Writer, err = flate.NewWriterWindow(d.output, 1<<d.windowBits)
	} else {
		d.home = &d.spares[min(max(level, flate.HuffmanOnly), flate.BestCompression)-flate.HuffmanOnly]
		if d.Writer, _ = d.home.Get().(*flate.Writer); d.Writer == nil {
			d.Writer, err = flate.NewWriter(d.output, level)
		}
	}
	if err == nil {
		d.ResetDict(d.output, dictionary)
	}
	return err
}

func (d *deflater) forget() { d.ResetDict(d.output, nil) }

func (d *deflater) Write(p []byte) (int, error) {
	if d.sum != nil {
		d.sum.Write(p)
		d.size += uint32(len(p))
	}
	return d.Writer.Write(p)
}

func (d *deflater) Close() error {
	err := d.Writer.Close()
	if d.home != nil {
		d.home.Put(d.Writer)
	}
	switch d.format {
	case "gzip":
		d.output.Write(binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, d.sum.Sum32()), d.size))
	case "zlib":
		d.output.Write(d.sum.Sum(nil))
	}
	return err
}
