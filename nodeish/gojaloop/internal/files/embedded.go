package files

import (
	"bytes"
	"hash/fnv"
	"io"
	"io/fs"
	"time"

	"github.com/uvgo-dev/uvgo/uv"
)

func embeddedStatus(embedded fs.FS, name string) (Status, error) {
	info, err := fs.Stat(embedded, name)
	if err != nil {
		return Status{}, err
	}
	modified := info.ModTime()
	if modified.IsZero() {
		modified = time.Unix(0, 0)
	}
	// Scripts tell files apart by their inodes.
	inode := fnv.New32a()
	_, _ = io.WriteString(inode, name) // a hash cannot fail
	size := uint64(max(info.Size(), 0))
	status := Status{
		Mode: TypeFile | 0o444, Nlink: 1, BlockSize: 4096, Ino: uint64(inode.Sum32()), Size: size, Blocks: (size + 511) / 512,
		Accessed: modified, Modified: modified, Changed: modified, Born: modified,
	}
	if info.IsDir() {
		status.Mode = TypeDir | 0o555
	}
	return status, nil
}

// An embeddedFile is an open file or folder of Config.Embedded.
type embeddedFile struct {
	fs.File
	described Status
	// content stands in for a File that cannot be read at a position, as a zip's cannot.
	content func() (io.ReaderAt, error)
}

func openEmbedded(p place, status Status) (*embeddedFile, error) {
	file, err := p.embedded.Open(p.name)
	if err != nil {
		return nil, err
	}
	content, _ := file.(io.ReaderAt)
	return &embeddedFile{file, status, func() (io.ReaderAt, error) {
		if content == nil {
			data, err := fs.ReadFile(p.embedded, p.name)
			if err != nil {
				return nil, err
			}
			content = bytes.NewReader(data)
		}
		return content, nil
	}}, nil
}

func (f *embeddedFile) read(p []byte, position int64) (int, error) {
	if f.described.IsDir() {
		return 0, uv.EISDIR
	}
	if position < 0 {
		return readSome(f.File, p)
	}
	if uint64(position) >= f.described.Size {
		return 0, nil
	}
	content, err := f.content()
	if err != nil {
		return 0, err
	}
	return withoutEOF(content.ReadAt(p, position))
}
