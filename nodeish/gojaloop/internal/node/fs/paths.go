package fs

import (
	"errors"
	"math"
	"time"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/files"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/uv"
)

// pathAt returns a path that came as a string, or as bytes that need not be UTF-8.
func pathAt(a host.Args, i int) string {
	if goja.IsString(a.Value(i)) {
		return a.String(i)
	}
	return string(a.Bytes(i))
}

func modeAt(a host.Args, i int) uint32 { return uint32(a.Int(i, 0, math.MaxUint32)) }

// idAt returns a user's or group's id, where the greatest means -1.
func idAt(a host.Args, i int) int { return int(int32(a.Int(i, -1, math.MaxUint32))) }

// timeAt converts seconds, to the microsecond as libuv does.
func timeAt(a host.Args, i int) time.Time {
	const limit = 1 << 42 // about the greatest Date
	a.Int(i, -limit, limit)
	return time.UnixMicro(int64(math.Round(a.Float(i) * 1e6)))
}

func (b *binding) pathOperations() map[string]operation {
	return map[string]operation{
		"stat":    b.stat,
		"readdir": b.readdir,
		"statfs": func(a host.Args) work {
			path, bigint := pathAt(a, 1), a.Bool(2)
			return func(s *files.System) (result, error) {
				space, err := s.Space(path)
				return func() goja.Value {
					return b.VM.NewArray(numbers(bigint, space.Type, space.BlockSize, space.Blocks, space.FreeBlocks, space.AvailableBlocks, space.Files, space.FreeFiles)...)
				}, err
			}
		},
		"exists": func(a host.Args) work {
			path := pathAt(a, 1)
			return func(s *files.System) (result, error) {
				_, err := s.Status(path, true)
				return b.plain(err == nil), nil
			}
		},
		"access": func(a host.Args) work {
			path, mode := pathAt(a, 1), uv.AccessMode(a.Int(2, 0, 7))
			return func(s *files.System) (result, error) { return nil, s.Access(path, mode) }
		},
		"readlink": b.naming((*files.System).Readlink),
		"realpath": b.naming((*files.System).Realpath),
		"mkdtemp":  b.naming((*files.System).MkdirTemp),
		"chmod": func(a host.Args) work {
			path, mode := pathAt(a, 1), modeAt(a, 2)
			return func(s *files.System) (result, error) { return nil, s.Chmod(path, mode) }
		},
		"chown": func(a host.Args) work {
			path, uid, gid, follow := pathAt(a, 1), idAt(a, 2), idAt(a, 3), a.Bool(4)
			return func(s *files.System) (result, error) { return nil, s.Chown(path, uid, gid, follow) }
		},
		"utime": func(a host.Args) work {
			path, accessed, modified, follow := pathAt(a, 1), timeAt(a, 2), timeAt(a, 3), a.Bool(4)
			return func(s *files.System) (result, error) { return nil, s.SetTimes(path, accessed, modified, follow) }
		},
		"mkdir": func(a host.Args) work {
			path, mode, recursive := pathAt(a, 1), modeAt(a, 2), a.Bool(3)
			return func(s *files.System) (result, error) {
				if !recursive {
					return nil, s.Mkdir(path, mode)
				}
				first, err := s.MkdirAll(path, mode)
				if first == "" {
					return nil, err
				}
				return func() goja.Value { return b.name(first, false) }, err
			}
		},
		"rmdir":  onPath((*files.System).Rmdir),
		"unlink": onPath((*files.System).Unlink),
		"rm": func(a host.Args) work {
			path, recursive := pathAt(a, 1), a.Bool(2)
			return func(s *files.System) (result, error) { return nil, s.Remove(path, recursive) }
		},
		"pause":  pause,
		"rename": onTwoPaths((*files.System).Rename),
		"link":   onTwoPaths((*files.System).Link),
		"symlink": func(a host.Args) work {
			target, path, kind := pathAt(a, 1), pathAt(a, 2), files.LinkKind(a.Int(3, 0, int64(files.Junction)))
			return func(s *files.System) (result, error) { return nil, s.Symlink(target, path, kind) }
		},
		"copyfile": func(a host.Args) work {
			from, to, flags := pathAt(a, 1), pathAt(a, 2), uv.CopyFlag(a.Int(3, 0, 7))
			return func(s *files.System) (result, error) {
				if flags&uv.CopyCloneOnly != 0 {
					return nil, uv.ENOTSUP
				}
				return nil, s.CopyFile(from, to, flags&uv.CopyExclusive != 0)
			}
		},
	}
}

func onPath(f func(*files.System, string) error) operation {
	return func(a host.Args) work {
		path := pathAt(a, 1)
		return func(s *files.System) (result, error) { return nil, f(s, path) }
	}
}

func onTwoPaths(f func(s *files.System, from, to string) error) operation {
	return func(a host.Args) work {
		from, to := pathAt(a, 1), pathAt(a, 2)
		return func(s *files.System) (result, error) { return nil, f(s, from, to) }
	}
}

// naming makes an operation of a call that turns one path into another.
func (b *binding) naming(f func(*files.System, string) (string, error)) operation {
	return func(a host.Args) work {
		path, raw := pathAt(a, 1), a.Bool(2)
		return func(s *files.System) (result, error) {
			name, err := f(s, path)
			return func() goja.Value { return b.name(name, raw) }, err
		}
	}
}

func (b *binding) stat(a host.Args) work {
	path, follow, bigint, mayBeMissing := pathAt(a, 1), a.Bool(2), a.Bool(3), a.Bool(4)
	return func(s *files.System) (result, error) {
		status, err := s.Status(path, follow)
		if mayBeMissing && (errors.Is(err, uv.ENOENT) || errors.Is(err, uv.ENOTDIR)) {
			return nil, nil
		}
		return b.status(status, bigint), err
	}
}

func (b *binding) readdir(a host.Args) work {
	path, raw := pathAt(a, 1), a.Bool(2)
	return func(s *files.System) (result, error) {
		entries, err := s.ReadDir(path)
		return b.entries(entries, raw), err
	}
}

// pause is the wait between two tries of rm.
func pause(a host.Args) work {
	delay := time.Duration(a.Int(1, 0, math.MaxInt32)) * time.Millisecond
	return func(s *files.System) (result, error) {
		select {
		case <-time.After(delay):
			return nil, nil
		case <-s.Context().Done():
			return nil, uv.ECANCELED
		}
	}
}
