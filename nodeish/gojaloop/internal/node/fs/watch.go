package fs

import (
	"errors"
	"path/filepath"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/files"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/uv"
)

func (b *binding) watch(a host.Args) goja.Value {
	listener, path, recursive, raw := a.Function(0), pathAt(a, 1), a.Bool(2), a.Bool(3)
	status, err := b.Files.Status(path, true)
	b.Throw(err)
	start := nodefs.Watch
	if recursive = recursive && status.IsDir(); recursive {
		start = nodefs.WatchTree
	}
	var watcher *nodefs.Watcher
	b.Throw(b.Files.Expose(path, func(diskPath string) (err error) {
		path = diskPath
		watcher, err = start(b.RT, diskPath)
		return err
	}))
	fail := func(err error) {
		watcher.Close()
		b.report(listener, nil, err)
	}
	watcher.OnError(fail)
	watcher.OnChange(func(change uv.FSChange) {
		// A tree's new folders are found by their paths, in which a link may have appeared.
		if recursive && b.Files.Confined() {
			_, err := b.Files.Status(filepath.Join(path, change.Name), false)
			if denial, ok := errors.AsType[*files.Denial](err); ok {
				fail(&files.Denial{Permission: denial.Permission, Resource: path})
				return
			}
		}
		b.report(listener, func() goja.Value {
			if change.Name == "" {
				return b.VM.NewArray(change.Renamed, nil)
			}
			return b.VM.NewArray(change.Renamed, b.name(change.Name, raw))
		}, nil)
	})
	return host.Wrap(b.Host, watcher)
}

func controlWatcher(a host.Args) goja.Value {
	switch watcher := host.Unwrap[*nodefs.Watcher](a, 0); a.String(1) {
	case "ref":
		watcher.Ref()
	case "unref":
		watcher.Unref()
	case "close":
		watcher.Close()
	}
	return nil
}
