package exhausttest

import (
	"os"
	"strconv"
	"syscall"
	"unsafe"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func init() { uvOperations["uv.AdoptTTY"] = adopting(uv.AdoptTTY, (*scene).terminal) }

func (s *scene) terminal() *os.File {
	master := keep(s, uvtest.Must(os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)))
	var number uint32 // zero unlocks the terminal, and then it gets its number
	for _, request := range []uintptr{syscall.TIOCSPTLCK, syscall.TIOCGPTN} {
		_, _, errno := syscall.Syscall(syscall.SYS_IOCTL, master.Fd(), request, uintptr(unsafe.Pointer(&number)))
		assert.Zero(s.t, errno)
	}
	return keep(s, uvtest.Must(os.OpenFile("/dev/pts/"+strconv.Itoa(int(number)), os.O_RDWR|syscall.O_NOCTTY, 0)))
}
