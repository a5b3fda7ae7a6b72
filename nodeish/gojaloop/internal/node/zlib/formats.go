package zlib

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"hash/adler32"
	"hash/crc32"
	"io"
	"reflect"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zstd"
)

func dataError(message string) error { return failure("Z_DATA_ERROR", message) }

// decompress returns how many bytes it took from src that lie past the end of the data.
// Its error is io.EOF or io.ErrUnexpectedEOF if the data is cut short.
func decompress(dst io.Writer, src *bufio.Reader, s settings) (unread int, err error) {
	if s.format == "either" {
		s.format = "zlib"
		if start, _ := src.Peek(2); string(start) == gzipMagic {
			s.format = "gzip"
		}
	}
	switch s.format {
	case "brotli":
		return readBrotli(dst, src)
	case "zstd":
		return 0, readZstd(dst, src, s)
	case "gzip":
		return 0, readGzip(dst, src)
	case "zlib":
		return 0, readZlib(dst, src, s)
	}
	_, err = inflate(dst, src, s.dictionary)
	return 0, err
}

// drain is io.Copy by way of Read, which yields what was decoded before an error.
func drain(dst io.Writer, src io.Reader) (int64, error) {
	return io.Copy(dst, struct{ io.Reader }{src})
}

func inflate(dst io.Writer, src *bufio.Reader, dictionary []byte) (int64, error) {
	n, err := drain(dst, flate.NewReaderOpts(src, flate.WithPartialBlock(), flate.WithDict(dictionary)))
	if _, corrupt := errors.AsType[flate.CorruptInputError](err); corrupt {
		err = dataError("invalid deflate data")
	}
	return n, err
}

// A fieldReader reads the fields of a frame, and keeps the first error.
type fieldReader struct {
	src io.Reader
	err error
}

func (r *fieldReader) next(n int) []byte {
	p := make([]byte, n)
	if r.err == nil {
		_, r.err = io.ReadFull(r.src, p)
	}
	return p
}

func (r *fieldReader) check(ok bool, message string) {
	if r.err == nil && !ok {
		r.err = dataError(message)
	}
}

func readZlib(dst io.Writer, src *bufio.Reader, s settings) error {
	r := fieldReader{src: src}
	header := r.next(2)
	r.check(binary.BigEndian.Uint16(header)%31 == 0, "incorrect header check")
	r.check(header[0]&0xf == methodDeflate, "unknown compression method")
	r.check(int(header[0]>>4)+8 <= cmp.Or(s.windowBits, maxWindowBits), "invalid window size")
	if header[1]&hasDictionary == 0 {
		s.dictionary = nil
	} else if id := binary.BigEndian.Uint32(r.next(4)); r.err == nil && len(s.dictionary) == 0 {
		return failure("Z_NEED_DICT", "Missing dictionary")
	} else if r.err == nil && id != adler32.Checksum(s.dictionary) {
		return failure("Z_NEED_DICT", "Bad dictionary")
	}
	if r.err != nil {
		return r.err
	}
	sum := adler32.New()
	_, r.err = inflate(io.MultiWriter(sum, dst), src, s.dictionary)
	r.check(binary.BigEndian.Uint32(r.next(4)) == sum.Sum32(), "incorrect data check")
	return r.err
}

// readGzip reads members up to the end of the input, or to a zero, which begins padding.
func readGzip(dst io.Writer, src *bufio.Reader) error {
	for {
		if err := skipGzipHeader(src); err != nil {
			return err
		}
		sum := crc32.NewIEEE()
		size, err := inflate(io.MultiWriter(sum, dst), src, nil)
		r := fieldReader{src, err}
		r.check(binary.LittleEndian.Uint32(r.next(4)) == sum.Sum32(), "incorrect data check")
		r.check(binary.LittleEndian.Uint32(r.next(4)) == uint32(size), "incorrect length check")
		if r.err != nil {
			return r.err
		}
		if next, _ := src.Peek(1); len(next) == 0 || next[0] == 0 {
			return nil
		}
	}
}

func skipGzipHeader(src io.Reader) error {
	const hasSum, hasExtra, hasName, hasComment, reserved = 2, 4, 8, 16, 0xe0
	sum := crc32.NewIEEE()
	r := fieldReader{src: io.TeeReader(src, sum)}
	r.check(string(r.next(2)) == gzipMagic, "incorrect header check")
	kind := r.next(2)
	flags := kind[1]
	r.check(kind[0] == methodDeflate, "unknown compression method")
	r.check(flags&reserved == 0, "unknown header flags set")
	r.next(6) // the time, the effort and the system
	if flags&hasExtra != 0 {
		r.next(int(binary.LittleEndian.Uint16(r.next(2))))
	}
	for _, text := range []byte{hasName, hasComment} {
		for more := flags&text != 0; more; {
			more = r.next(1)[0] != 0
		}
	}
	if want := uint16(sum.Sum32()); flags&hasSum != 0 {
		r.check(binary.LittleEndian.Uint16(r.next(2)) == want, "header crc mismatch")
	}
	return r.err
}

func readBrotli(dst io.Writer, src io.Reader) (unread int, err error) {
	reader := brotli.NewReader(src)
	if _, err = drain(dst, reader); err == nil {
		return 0, nil
	}
	reason, own := strings.CutPrefix(err.Error(), "brotli: ")
	switch {
	case !own:
		return 0, err
	case reason == "excessive input":
		// The library has no call that tells where the data ended.
		return reflect.ValueOf(reader).Elem().FieldByName("in").Len(), nil
	}
	return 0, failure("ERR__ERROR_FORMAT_"+reason, "Decompression failed")
}

func readZstd(dst io.Writer, src io.Reader, s settings) error {
	options := []zstd.DOption{zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(1 << cmp.Or(s.windowBits, zstdWindowBits))}
	if isZstdDictionary(s.dictionary) {
		options = append(options, zstd.WithDecoderDicts(s.dictionary))
	} else if len(s.dictionary) > 0 {
		options = append(options, zstd.WithDecoderDictRaw(0, s.dictionary))
	}
	reader, err := zstd.NewReader(src, options...)
	if err != nil {
		return failure("ZSTD_error_dictionary_corrupted", "Dictionary is corrupted")
	}
	defer reader.Close()
	switch _, err = drain(dst, reader); {
	case err == nil || errors.Is(err, io.ErrUnexpectedEOF):
		return err
	case errors.Is(err, zstd.ErrMagicMismatch):
		return failure("ZSTD_error_prefix_unknown", "Unknown frame descriptor")
	case errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return failure("ZSTD_error_frameParameter_windowTooLarge", "Frame requires too much memory for decoding")
	case errors.Is(err, zstd.ErrCRCMismatch):
		return failure("ZSTD_error_checksum_wrong", "Restored data doesn't match checksum")
	case errors.Is(err, zstd.ErrUnknownDictionary):
		return failure("ZSTD_error_dictionary_wrong", "Dictionary mismatch")
	}
	return failure("ZSTD_error_corruption_detected", "Data corruption detected")
}
