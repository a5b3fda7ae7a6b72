//go:build unix

package uv

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// maxPipeName leaves room for the terminator. libuv would cut a longer name.
const maxPipeName = len(syscall.RawSockaddrUnix{}.Path) - 1

func checkPipeName(name string) error {
	switch {
	case len(name) > maxPipeName:
		return refuse(ENAMETOOLONG, fmt.Sprintf("the name has %d bytes, and a Unix socket's may have %d", len(name), maxPipeName))
	case name[0] == 0 && runtime.GOOS == "linux":
		if !cbridge.HeaderVersion.AtLeast(46) {
			return refuse(ENOSYS, "abstract names need libuv 1.46; adopt a socket from package net instead")
		}
	case strings.ContainsRune(name, 0):
		return refuse(EINVAL, "the name contains a zero byte")
	}
	return nil
}

// explainBindFailure returns ENOENT for a missing directory, which libuv reports as
// EACCES.
func explainBindFailure(name string, code Errno) error {
	if _, err := os.Stat(filepath.Dir(name)); code == EACCES && errors.Is(err, fs.ErrNotExist) {
		return ENOENT
	}
	return code
}

// chmod avoids uv_pipe_chmod, which in 1.52 replaces the mode and so can lock the
// owner out.
func (p *Pipe) chmod(readable, writable bool) error {
	info, err := os.Stat(p.name)
	if err != nil {
		return err
	}
	mode := info.Mode().Perm()
	if readable {
		mode |= 0o444
	}
	if writable {
		mode |= 0o222
	}
	return os.Chmod(p.name, mode)
}

func (p *Pipe) takeHandle() (Handle, error) {
	d, code := p.c.TakePending()
	if code < 0 {
		return nil, Errno(code)
	}
	if DescriptorKind(d.Kind()) != KindUDP {
		return openStream(p.loop, d)
	}
	udp, err := openUDP(p.loop, d)
	if err != nil {
		return nil, err
	}
	return udp, nil
}
