package uv

import (
	"runtime"
	"syscall"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// A TTY is a terminal or a Windows console (uv_tty_t). On Windows one handle
// either reads or writes, and escape sequences work on every console.
type TTY struct {
	stream
	mode TTYMode
}

// A TTYMode says how a terminal treats input (uv_tty_mode_t).
type TTYMode int

// The modes of a terminal.
const (
	TTYNormal TTYMode = iota // as the terminal was found: usually whole lines, echoed
	TTYRaw                   // each key at once, with no echo and no signals
	TTYBinary                // raw, with output unchanged too; [ENOTSUP] on Windows
	TTYRawVT                 // raw, with a Windows console's own escape sequences; [ENOSYS] before libuv 1.51
)

// AdoptTTY makes a handle on the terminal that c refers to, such as os.Stdin
// (uv_tty_init). c stays the caller's, and may be closed at once. The master side
// of a pseudo-terminal is refused, because writes to it would block the loop: use
// [AdoptPipe].
func AdoptTTY(loop *Loop, c syscall.Conn) (*TTY, error) { return adopt(loop, c, openTTY) }

func openTTY(loop *Loop, d cbridge.Descriptor) (*TTY, error) {
	if err := checkAdoptable(d, KindTTY); err != nil {
		return nil, err
	}
	err := loop.checkAccepting()
	if d.IsPTYMaster() {
		err = refuse(EINVAL, "it is the master side of a pseudo-terminal; use AdoptPipe")
	}
	if err != nil {
		d.Close()
		return nil, err
	}
	t := &TTY{}
	create := func(l *cbridge.Loop, id cbridge.ID) (cbridge.Handle, int) { return cbridge.NewTTY(l, id, d) }
	if err := t.init(loop, t, "tty", create); err != nil {
		return nil, err
	}
	t.opened()
	return t, nil
}

// SetMode changes the terminal's mode (uv_tty_set_mode). Closing the handle, or
// its loop, changes it back. On Windows it needs a handle that reads.
func (t *TTY) SetMode(mode TTYMode) error {
	var err error
	switch {
	case !t.open():
		err = ErrClosed
	case mode < TTYNormal || mode > TTYRawVT:
		err = refuse(EINVAL, "the mode is unknown")
	case mode == TTYBinary && runtime.GOOS == "windows": // on a raw console, libuv would report success
		err = refuse(ENOTSUP, "Windows has no TTYBinary mode")
	case mode == TTYRawVT && !cbridge.LoadedVersion.AtLeast(51):
		err = refuse(ENOSYS, "TTYRawVT needs libuv 1.51")
	default:
		err = t.applyMode(mode)
	}
	return t.fail("set terminal mode", err)
}

// Size returns the terminal's size in characters (uv_tty_get_winsize). Watch
// [SIGWINCH] for changes. On Windows it needs a handle that writes.
func (t *TTY) Size() (width, height int, err error) {
	if !t.open() {
		return 0, 0, t.fail("get terminal size", ErrClosed)
	}
	width, height, code := t.c.TTYSize()
	return width, height, t.fail("get terminal size", errorOf(code))
}

// VirtualTerminal reports whether escape sequences reach the terminal as they
// are (uv_tty_get_vterm_state). They always do on Unix; on an older Windows
// console, libuv interprets them. A closed handle reports false.
func (t *TTY) VirtualTerminal() bool { return t.open() && cbridge.VirtualTerminal() }

// SetVirtualTerminal overrides [TTY.VirtualTerminal] for every Windows console of
// the process (uv_tty_set_vterm_state). It has no effect on Unix.
func (t *TTY) SetVirtualTerminal(on bool) {
	if t.open() {
		cbridge.SetVirtualTerminal(on)
	}
}

func (t *TTY) shut() {
	if t.state == handleOpen && t.mode != TTYNormal {
		t.c.ReadStop()             // or Windows would begin to read a line
		_ = t.applyMode(TTYNormal) // it fails only if the terminal has gone
	}
	t.stream.shut()
}

func (t *TTY) describe() loopcore.Resource { return t.resource("tty", "") }
