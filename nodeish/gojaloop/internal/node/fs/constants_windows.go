package fs

import "os"

// These are the flags of the C library, which Node uses.
const (
	openAppend    = 0x8
	openCreate    = 0x100
	openTruncate  = 0x200
	openExclusive = 0x400
)

func systemConstants() []constant {
	return []constant{
		{"O_CREAT", openCreate}, {"O_EXCL", openExclusive}, {"O_TRUNC", openTruncate}, {"O_APPEND", openAppend}, {"UV_FS_O_FILEMAP", 0x20000000},
	}
}

// openFlag converts a script's flags to those of package os.
func openFlag(flag int) int {
	converted := flag & (os.O_WRONLY | os.O_RDWR)
	for theirs, ours := range map[int]int{openAppend: os.O_APPEND, openCreate: os.O_CREATE, openTruncate: os.O_TRUNC, openExclusive: os.O_EXCL} {
		if flag&theirs != 0 {
			converted |= ours
		}
	}
	return converted
}
