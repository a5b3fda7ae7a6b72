package files

import (
	"io/fs"
	"time"
)

// The types of file, as every system's mode has them (S_IFIFO and so on).
const (
	TypeFIFO   = 0o010000
	TypeChar   = 0o020000
	TypeDir    = 0o040000
	TypeBlock  = 0o060000
	TypeFile   = 0o100000
	TypeLink   = 0o120000
	TypeSocket = 0o140000
	TypeMask   = 0o170000
)

// A Status is what stat tells.
type Status struct {
	Dev, Mode, Nlink, UID, GID, Rdev, BlockSize, Ino, Size, Blocks uint64
	Accessed, Modified, Changed, Born                              time.Time
}

// Type returns one of the Type constants.
func (s Status) Type() uint64 { return s.Mode & TypeMask }

// IsDir reports whether the file is a folder.
func (s Status) IsDir() bool { return s.Type() == TypeDir }

func (s Status) mayBlock() bool { return s.Type() != TypeFile && s.Type() != TypeDir }

// Space is what statfs tells.
type Space struct{ Type, BlockSize, Blocks, FreeBlocks, AvailableBlocks, Files, FreeFiles uint64 }

// An Entry is a name in a folder.
type Entry struct {
	Name string
	Type uint64 // one of the Type constants, or 0
}

// goTypes pairs our types with those of package fs.
var goTypes = [...]struct {
	ours   uint64
	theirs fs.FileMode
}{
	{TypeFile, 0}, {TypeDir, fs.ModeDir}, {TypeLink, fs.ModeSymlink}, {TypeFIFO, fs.ModeNamedPipe},
	{TypeSocket, fs.ModeSocket}, {TypeChar, fs.ModeDevice | fs.ModeCharDevice}, {TypeBlock, fs.ModeDevice},
}

func entryOf(entry fs.DirEntry) Entry {
	if onWindows && entry.Type()&fs.ModeIrregular != 0 && !entry.IsDir() { // a junction
		return Entry{entry.Name(), TypeLink}
	}
	for _, t := range goTypes {
		if t.theirs == entry.Type()&^fs.ModeIrregular {
			return Entry{entry.Name(), t.ours}
		}
	}
	return Entry{Name: entry.Name()}
}

// fileMode converts the permissions of a mode.
func fileMode(mode uint32) fs.FileMode {
	converted := fs.FileMode(mode).Perm()
	for i, bit := range [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if mode&(0o1000<<i) != 0 {
			converted |= bit
		}
	}
	return converted
}

type fileInfo struct {
	name   string
	status Status
}

func (i *fileInfo) Name() string       { return i.name }
func (i *fileInfo) Size() int64        { return int64(i.status.Size) }
func (i *fileInfo) ModTime() time.Time { return i.status.Modified }
func (i *fileInfo) IsDir() bool        { return i.status.IsDir() }
func (i *fileInfo) Sys() any           { return nil }

func (i *fileInfo) Mode() fs.FileMode {
	for _, t := range goTypes {
		if t.ours == i.status.Type() {
			return t.theirs | fileMode(uint32(i.status.Mode))
		}
	}
	return fs.ModeIrregular
}
