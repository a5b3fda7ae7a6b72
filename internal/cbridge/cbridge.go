// Package cbridge is the only library package that imports "C". It holds the
// shims around libuv, the one entry through which libuv calls Go, and the
// handle table. It sets no policy: callers check state, ownership and
// arguments first.
//
// Go holds C objects as integers, so that cgo does not check a pointer at each call, and
// C holds Go objects as IDs in a [Table]. A result of type int is libuv's: zero or more
// on success, otherwise a negative error code.
package cbridge

/*
#cgo LDFLAGS: -luv
#cgo uvgo_plain CFLAGS: -DUVGO_PLAIN
#cgo linux CFLAGS: -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64
#cgo linux LDFLAGS: -lpthread -ldl -lrt
#cgo darwin CFLAGS: -I/opt/homebrew/include -I/usr/local/include
#cgo darwin LDFLAGS: -L/opt/homebrew/lib -L/usr/local/lib
#cgo freebsd openbsd dragonfly CFLAGS: -I/usr/local/include
#cgo freebsd openbsd dragonfly LDFLAGS: -L/usr/local/lib -lpthread
#cgo netbsd CFLAGS: -I/usr/pkg/include
#cgo netbsd LDFLAGS: -L/usr/pkg/lib -lpthread -lkvm
#cgo solaris LDFLAGS: -lkstat -lnsl -lsendfile -lsocket
#cgo windows LDFLAGS: -lws2_32 -liphlpapi -lpsapi -luserenv -ladvapi32 -luser32 -ldbghelp -lole32 -lshell32
#include "uvgo.h"
*/
import "C"

// ArchiveHash is set by the file that build.sh generates. Go's build cache
// does not notice a changed C library, but it does notice a changed hash.
var ArchiveHash string

// A Version is a libuv release, as 0xMMmmpp.
type Version uint32

// HeaderVersion is the release that this package was compiled against.
const HeaderVersion Version = C.UV_VERSION_HEX

// LoadedVersion is the release that is running. It may be newer than the
// headers, so it is the one that decides behaviour.
var LoadedVersion = Version(C.uv_version())

// AtLeast reports whether v is release 1.minor or a later one.
func (v Version) AtLeast(minor int) bool { return v >= Version(1<<16|minor<<8) }

// Minor returns the second number of the release.
func (v Version) Minor() int { return int(v >> 8 & 0xff) }

// VersionString is uv_version_string.
func VersionString() string { return C.GoString(C.uv_version_string()) }

func cBool(b bool) C.int {
	if b {
		return 1
	}
	return 0
}
