package nodenet

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

const (
	// mostSentDirectly bounds how long one call holds a pool thread.
	mostSentDirectly = 4 << 20
	copiedChunk      = 64 << 10
)

// SendFile sends count bytes of file, from offset on, after what has been written. It does
// not change the file's position, and leaves the file and the socket open. Write nothing
// until the promise has settled. It rejects with [io.ErrUnexpectedEOF] if the file ends
// first, and otherwise as Flush does; a part may have been sent by then.
//
// On Linux, plain TCP takes the bytes straight from the page cache (sendfile).
// Either way no more than 64 KiB of the file are held, however slow the peer.
func (s *Socket) SendFile(file *nodefs.File, offset, count int64) *nodeish.Promise[nodeish.Void] {
	return nodeish.Spawn(s.Runtime(), func() error {
		switch {
		case file == nil || offset < 0 || count < 0:
			return s.opError("send file to", fmt.Errorf("the file is nil, or the range is negative: %w", uv.EINVAL))
		case s.WritableEnded():
			return stream.ErrWriteAfterEnd
		}
		defer s.OnError(func(error) {})() // the promise reports it
		for copyNext := false; ; {
			if _, err := s.Flush().Await(); err != nil || count == 0 {
				return err
			}
			size := min(count, mostSentDirectly)
			var sent int64
			var err error
			if tcp, isTCP := s.handle.(*uv.TCP); isTCP && s.tls == nil && runtime.GOOS == "linux" && !copyNext {
				sent = s.sendDirectly(tcp, file, offset, size)
				copyNext = sent < size // only a write can wait for room, or tell what is wrong
			} else {
				sent, err = s.sendCopy(file, offset, size)
				copyNext = false
			}
			if err != nil {
				return err
			}
			offset, count = offset+sent, count-sent
		}
	})
}

// sendDirectly uses sendfile, and returns how many bytes were sent. It waits even if the
// context ends, because the caller must not write while sendfile is under way.
func (s *Socket) sendDirectly(tcp *uv.TCP, file *nodefs.File, offset, size int64) int64 {
	sending, resolve, _ := nodeish.NewPromise[int64](s.Runtime())
	if _, err := tcp.TrySendFile(file.Handle(), offset, size, func(n int64, _ error) { resolve(n) }); err != nil {
		return 0
	}
	sent, _ := sending.Await() // it fails only as the runtime ends
	if sent > 0 {
		s.bytesWritten += sent
		s.touch()
	}
	return sent
}

func (s *Socket) sendCopy(file *nodefs.File, offset, size int64) (int64, error) {
	chunk, err := file.ReadAt(int(min(size, copiedChunk)), offset).Await()
	if errors.Is(err, io.EOF) {
		err = fmt.Errorf("nodenet: send %s: %w", file.Name(), io.ErrUnexpectedEOF)
	}
	if err == nil && s.Destroyed() {
		err = cmp.Or(s.Err(), stream.ErrDestroyed)
	}
	if err == nil {
		s.Write(chunk)
	}
	return int64(len(chunk)), err
}
