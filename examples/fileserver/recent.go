package main

import (
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/uv"
)

const (
	mostRecent = 128
	keepFor    = time.Second
	// A file that changed less than settleTime ago is not kept. It could change again
	// within one tick of the file system's clock, which would go unseen.
	settleTime = 100 * time.Millisecond
)

// recent keeps files open for a second, so that asking again costs one stat.
type recent struct {
	rt    *nodeish.Runtime
	files map[string]*file
}

// find returns the file kept under name, if it is unchanged. The caller releases it.
func (r recent) find(name string) *file {
	f := r.files[name]
	if f == nil {
		return nil
	}
	f.users++
	if info, err := nodefs.Stat(r.rt, f.Name()).Await(); err == nil {
		then, now := f.stat, info.Sys().(*uv.FileStat)
		if now.Dev == then.Dev && now.Ino == then.Ino && now.ChangeTime.Equal(then.ChangeTime) && info.ModTime().Equal(f.info.ModTime()) {
			return f
		}
	}
	f.release()
	return nil
}

func (r recent) keep(name string, f *file) {
	if r.files[name] != nil || len(r.files) == mostRecent || time.Since(f.stat.ChangeTime) < settleTime {
		return
	}
	r.files[name] = f
	f.users++
	r.rt.SetTimeout(keepFor, func() {
		delete(r.files, name)
		f.release()
	})
}
