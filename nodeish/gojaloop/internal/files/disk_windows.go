package files

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/windows"

	"github.com/uvgo-dev/uvgo/uv"
)

// Windows has no calls that take a folder's handle, other than those behind os.Root. What
// that lacks goes by the resolved path, which grants.layout keeps the script from changing.

const (
	openNonblocking = 0
	openNoFollow    = 0
)

var standardNames map[string]int

func processUmask() int { return 0 }

// createFile lets others rename and remove the file meanwhile, as Node does and os does not.
func createFile(path string, access, disposition, attributes uint32) (*os.File, error) {
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, uv.EINVAL
	}
	handle, err := windows.CreateFile(name, access, shareAll, nil, disposition, attributes|windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), path), nil
}

func openPath(path string, flag int, mode uint32) (*os.File, error) {
	var access, attributes uint32 = windows.FILE_READ_ATTRIBUTES, 0
	if flag&os.O_WRONLY == 0 {
		access |= windows.FILE_GENERIC_READ
	}
	if flag&(os.O_WRONLY|os.O_RDWR) != 0 {
		access |= windows.FILE_GENERIC_WRITE
	}
	if flag&(os.O_APPEND|os.O_TRUNC) == os.O_APPEND {
		access &^= windows.FILE_WRITE_DATA
	}
	if flag&os.O_CREATE != 0 && mode&0o200 == 0 {
		attributes |= windows.FILE_ATTRIBUTE_READONLY
	}
	if flag&os.O_SYNC != 0 {
		attributes |= windows.FILE_FLAG_WRITE_THROUGH
	}
	var disposition uint32 = windows.OPEN_EXISTING
	switch flag & (os.O_CREATE | os.O_EXCL | os.O_TRUNC) {
	case os.O_CREATE | os.O_EXCL, os.O_CREATE | os.O_EXCL | os.O_TRUNC:
		disposition = windows.CREATE_NEW
	case os.O_CREATE | os.O_TRUNC:
		disposition = windows.CREATE_ALWAYS
	case os.O_CREATE:
		disposition = windows.OPEN_ALWAYS
	case os.O_TRUNC, os.O_TRUNC | os.O_EXCL:
		disposition = windows.TRUNCATE_EXISTING
	}
	file, err := createFile(path, access, disposition, attributes)
	if err != nil && flag&(os.O_CREATE|os.O_EXCL) == os.O_CREATE {
		if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
			return nil, uv.EISDIR
		}
	}
	return file, err
}

// with calls f with the place opened for the access.
func (p place) with(access uint32, follow bool, f func(*os.File) error) error {
	var attributes uint32
	if !follow || p.root != nil {
		attributes = windows.FILE_FLAG_OPEN_REPARSE_POINT
	}
	file, err := createFile(p.path, access, windows.OPEN_EXISTING, attributes)
	if err != nil {
		return err
	}
	return errors.Join(f(file), file.Close())
}

func (p place) diskStatus(follow bool) (status Status, err error) {
	err = p.with(windows.FILE_READ_ATTRIBUTES, follow, func(file *os.File) (err error) {
		status, err = statusOf(file)
		return err
	})
	return status, err
}

func statusOf(file *os.File) (status Status, err error) {
	never := time.Unix(0, 0)
	err = control(file, func(raw uintptr) error {
		handle := windows.Handle(raw)
		if kind, _ := windows.GetFileType(handle); kind == windows.FILE_TYPE_PIPE || kind == windows.FILE_TYPE_CHAR {
			status = Status{Mode: TypeFIFO | 0o666, Nlink: 1, BlockSize: 4096, Accessed: never, Modified: never, Changed: never, Born: never}
			if kind == windows.FILE_TYPE_CHAR {
				status.Mode = TypeChar | 0o666
			}
			return nil
		}
		var info windows.ByHandleFileInformation
		if err := windows.GetFileInformationByHandle(handle, &info); err != nil {
			return err
		}
		at := func(t windows.Filetime) time.Time { return time.Unix(0, t.Nanoseconds()) }
		status = Status{
			Dev: uint64(info.VolumeSerialNumber), Mode: TypeFile | 0o666, Nlink: uint64(info.NumberOfLinks), BlockSize: 4096,
			Ino: uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow), Size: uint64(info.FileSizeHigh)<<32 | uint64(info.FileSizeLow),
			Accessed: at(info.LastAccessTime), Modified: at(info.LastWriteTime), Changed: at(info.LastWriteTime), Born: at(info.CreationTime),
		}
		status.Blocks = (status.Size + 511) / 512
		var basic [5]uint64 // FILE_BASIC_INFO
		if information(handle, windows.FileBasicInfo, basic[:]) == nil {
			status.Changed = at(windows.Filetime{LowDateTime: uint32(basic[3]), HighDateTime: uint32(basic[3] >> 32)})
		}
		if info.FileAttributes&windows.FILE_ATTRIBUTE_REPARSE_POINT != 0 && isLink(handle) {
			status.Mode = TypeLink | 0o666
		} else if info.FileAttributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0 {
			status.Mode = TypeDir | 0o666
		}
		if info.FileAttributes&windows.FILE_ATTRIBUTE_READONLY != 0 {
			status.Mode &^= 0o222
		}
		return nil
	})
	return status, err
}

func information(handle windows.Handle, class uint32, words []uint64) error {
	raw := make([]byte, 8*len(words))
	err := windows.GetFileInformationByHandleEx(handle, class, &raw[0], uint32(len(raw)))
	_, _ = binary.Decode(raw, binary.LittleEndian, words) // the sizes agree
	return err
}

func isLink(handle windows.Handle) bool {
	var attributesAndTag [1]uint64
	err := information(handle, windows.FileAttributeTagInfo, attributesAndTag[:])
	tag := attributesAndTag[0] >> 32
	return err == nil && (tag == windows.IO_REPARSE_TAG_SYMLINK || tag == windows.IO_REPARSE_TAG_MOUNT_POINT)
}

func spaceAt(path string) (Space, error) {
	const blockSize = 4096
	status, err := place{path: path}.status(true)
	if err != nil {
		return Space{}, err
	}
	if !status.IsDir() {
		path = filepath.Dir(path)
	}
	var available, total, free uint64
	err = windows.GetDiskFreeSpaceEx(windows.StringToUTF16Ptr(path), &available, &total, &free)
	return Space{BlockSize: blockSize, Blocks: total / blockSize, FreeBlocks: free / blockSize, AvailableBlocks: available / blockSize}, err
}

func (p place) access(mode uv.AccessMode) error {
	status, err := p.status(true)
	if err == nil && mode&uv.AccessWrite != 0 && status.Mode&0o200 == 0 && !status.IsDir() {
		return uv.EPERM
	}
	return err
}

// chown does nothing, as in Node.
func (p place) chown(int, int, bool) error { return nil }

func (p place) setTimes(accessed, modified time.Time, follow bool) error {
	return p.with(windows.FILE_WRITE_ATTRIBUTES, follow, func(file *os.File) error { return setTimesOf(file, accessed, modified) })
}

func setTimesOf(file *os.File, accessed, modified time.Time) error {
	first, second := windows.NsecToFiletime(accessed.UnixNano()), windows.NsecToFiletime(modified.UnixNano())
	return control(file, func(handle uintptr) error { return windows.SetFileTime(windows.Handle(handle), nil, &first, &second) })
}

func (p place) mkdir(uint32) error {
	if p.root != nil {
		return p.root.Mkdir(p.name, 0o777)
	}
	return os.Mkdir(p.path, 0o777)
}

func (p place) rmdir() error  { return p.remove(true) }
func (p place) unlink() error { return p.remove(false) }

func (p place) remove(dir bool) error {
	status, err := p.status(false)
	switch {
	case err != nil:
		return err
	case dir && status.Type() == TypeFile:
		return uv.ENOENT
	case !dir && status.IsDir():
		return uv.EPERM
	case p.root != nil:
		return p.root.Remove(p.name)
	}
	return os.Remove(p.path)
}

func (p place) rename(to place) error { return os.Rename(p.path, to.path) }
func (p place) link(to place) error   { return os.Link(p.path, to.path) }

func (p place) symlink(target string, kind LinkKind) error {
	const allowUnprivileged = 2
	name, err := windows.UTF16FromString(filepath.FromSlash(target))
	if err != nil {
		return uv.EINVAL
	}
	if kind == Junction {
		return p.makeJunction(target)
	}
	var flags uint32 = allowUnprivileged
	if kind == LinkToDir {
		flags |= windows.SYMBOLIC_LINK_FLAG_DIRECTORY
	}
	if err := windows.CreateSymbolicLink(windows.StringToUTF16Ptr(p.path), &name[0], flags); err != nil {
		return err
	}
	if _, err := p.status(false); err != nil { // Wine reports success, and makes nothing
		return uv.ENOTSUP
	}
	return nil
}

func (p place) makeJunction(target string) error {
	if len(filepath.VolumeName(target)) != len("C:") {
		return uv.EINVAL
	}
	substitute, shown := windows.StringToUTF16(`\??\`+target), windows.StringToUTF16(target)
	size := func(name []uint16) uint16 { return uint16(2 * len(name)) } // with its NUL
	// This is REPARSE_DATA_BUFFER, whose tag takes the first two words.
	words := []uint16{
		windows.IO_REPARSE_TAG_MOUNT_POINT & 0xffff, windows.IO_REPARSE_TAG_MOUNT_POINT >> 16, 8 + size(substitute) + size(shown), 0,
		0, size(substitute) - 2, size(substitute), size(shown) - 2,
	}
	data, _ := binary.Append(nil, binary.LittleEndian, append(append(words, substitute...), shown...)) // it takes any []uint16
	if err := p.mkdir(0); err != nil {
		return err
	}
	err := p.with(windows.GENERIC_WRITE, false, func(dir *os.File) error {
		return control(dir, func(handle uintptr) error {
			var returned uint32
			return windows.DeviceIoControl(windows.Handle(handle), windows.FSCTL_SET_REPARSE_POINT, &data[0], uint32(len(data)), nil, 0, &returned, nil)
		})
	})
	if err != nil {
		_ = p.rmdir() // the first failure says more
	}
	return err
}

func (f *File) readDisk(p []byte, position int64) (n int, err error) {
	if position < 0 {
		n, err = f.disk.Read(p)
	} else {
		n, err = f.disk.ReadAt(p, position)
	}
	if err != nil && err != io.EOF {
		if status, _ := statusOf(f.disk); status.IsDir() {
			return 0, uv.EISDIR
		}
	}
	return withoutEOF(n, err)
}

func (f *File) writeDisk(p []byte, position int64) (int, error) {
	if position < 0 || f.appends {
		return f.disk.Write(p)
	}
	return f.disk.WriteAt(p, position)
}

// writeIfReady writes nothing, since Windows cannot tell whether a pipe has room.
func (f *File) writeIfReady([]byte) int { return 0 }
