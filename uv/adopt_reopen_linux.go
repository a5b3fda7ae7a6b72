package uv

import (
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// unshareMode opens a blocking pipe again under the same descriptor number, so that
// making it non-blocking does not affect its duplicates, such as os.Stdout. It reports
// false for anything else. That includes a named pipe, because a reader that opens one
// after its writers have gone may never see the end of the data.
func unshareMode(d cbridge.Descriptor) bool {
	path, flags := "/proc/self/fd/"+strconv.Itoa(int(d)), d.StatusFlags()
	if target, _ := os.Readlink(path); flags&syscall.O_NONBLOCK != 0 || !strings.HasPrefix(target, "pipe:") {
		return false
	}
	fd, err := syscall.Open(path, flags|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer cbridge.Descriptor(fd).Close()
	return syscall.Dup3(fd, int(d), syscall.O_CLOEXEC) == nil
}
