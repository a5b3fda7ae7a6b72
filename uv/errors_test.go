package uv_test

import (
	"errors"
	"io/fs"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/uv"
)

func TestErrnoMatchesGoErrors(t *testing.T) {
	targets := []error{
		fs.ErrNotExist, fs.ErrExist, fs.ErrPermission, fs.ErrInvalid, errors.ErrUnsupported,
		syscall.ENOENT, syscall.ENOTDIR, syscall.ECONNREFUSED,
	}
	for code, want := range map[uv.Errno][]error{
		uv.ENOENT:       {fs.ErrNotExist, syscall.ENOENT},
		uv.ENOTDIR:      {syscall.ENOTDIR},
		uv.EEXIST:       {fs.ErrExist},
		uv.EACCES:       {fs.ErrPermission},
		uv.EINVAL:       {fs.ErrInvalid},
		uv.ENOSYS:       {errors.ErrUnsupported},
		uv.ECONNREFUSED: {syscall.ECONNREFUSED},
		uv.EAI_NONAME:   nil,
	} {
		var matched []error
		for _, target := range targets {
			if errors.Is(&uv.OpError{Op: "op", Err: code}, target) {
				matched = append(matched, target)
			}
		}
		assert.Equal(t, want, matched, code.Name())
	}
}

func TestErrorText(t *testing.T) {
	assert.EqualError(t, &uv.OpError{Op: "connect", Subject: "127.0.0.1:1", Err: uv.ECONNREFUSED},
		"connect 127.0.0.1:1: connection refused (ECONNREFUSED)")
	assert.Contains(t, uv.Errno(-99999).Error(), "-99999")
}
