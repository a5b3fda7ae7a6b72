//go:build unix

package uv

import (
	"cmp"
	"slices"
	"sync"
	"syscall"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// A borrowedMode remembers whether a descriptor was blocking before it was
// adopted. Handles on one pipe, socket or terminal share it, as stdout and stderr
// often do, because blocking must not come back while any of them is open.
type borrowedMode = *sharedMode

type sharedMode struct {
	file fileIdentity // zero unless it is a pipe or socket
	// terminal is a duplicate of the terminal's descriptor as the caller gave it, or
	// zero. An inode cannot identify a terminal: all pseudo-terminal masters have the
	// same one, and libuv opens a slave again by name.
	terminal    cbridge.Descriptor
	users       int
	wasBlocking bool
}

// fileIdentity includes the direction, because a pipe's ends share an inode.
type fileIdentity struct {
	device, inode uint64
	access        int
}

var sharedModes = struct {
	sync.Mutex
	byFile    map[fileIdentity]*sharedMode
	terminals []*sharedMode
}{byFile: map[fileIdentity]*sharedMode{}}

func borrowMode(d cbridge.Descriptor) borrowedMode {
	sharedModes.Lock()
	defer sharedModes.Unlock()
	flags := d.StatusFlags()
	mode := &sharedMode{}
	var stat syscall.Stat_t
	// Other kinds, such as eventfd, give unrelated descriptors the same inode.
	if syscall.Fstat(int(d), &stat) == nil && (stat.Mode&syscall.S_IFMT == syscall.S_IFIFO || stat.Mode&syscall.S_IFMT == syscall.S_IFSOCK) {
		mode.file = fileIdentity{uint64(stat.Dev), stat.Ino, flags & syscall.O_ACCMODE} //nolint:unconvert // Dev's type varies
		if known := sharedModes.byFile[mode.file]; known != nil {
			mode = known
		}
		sharedModes.byFile[mode.file] = mode
	} else if DescriptorKind(d.Kind()) == KindTTY {
		mode = terminalMode(d)
	}
	// A listener may be serving other processes, whose accept must not block.
	listening, _ := syscall.GetsockoptInt(int(d), syscall.SOL_SOCKET, syscall.SO_ACCEPTCONN)
	mode.wasBlocking = mode.wasBlocking || flags&syscall.O_NONBLOCK == 0 && listening <= 0
	mode.users++
	return mode
}

func terminalMode(d cbridge.Descriptor) *sharedMode {
	for _, known := range sharedModes.terminals {
		if known.terminal.SharesFlags(d) {
			return known
		}
	}
	mode := &sharedMode{}
	if dup, code := d.Dup(); code == 0 { // otherwise descriptors have run out, and adopting fails too
		mode.terminal = dup
		sharedModes.terminals = append(sharedModes.terminals, mode)
	}
	return mode
}

func (m *sharedMode) restore(d cbridge.Descriptor) {
	sharedModes.Lock()
	defer sharedModes.Unlock()
	if m.users == 1 && m.wasBlocking {
		_ = syscall.SetNonblock(int(cmp.Or(m.terminal, d)), false) // it fails only for a bad descriptor
	}
	m.leave()
}

func (m *sharedMode) forget() {
	sharedModes.Lock()
	defer sharedModes.Unlock()
	m.wasBlocking = false
	m.leave()
}

func (m *sharedMode) leave() {
	if m.users--; m.users > 0 {
		return
	}
	delete(sharedModes.byFile, m.file)
	if m.terminal != 0 {
		m.terminal.Close()
		sharedModes.terminals = slices.DeleteFunc(sharedModes.terminals, func(other *sharedMode) bool { return other == m })
	}
}
