package uv

import (
	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// table holds a loop's entries, and keeps the counters and diagnostics up to date as
// they are added and removed.
type table struct {
	cbridge.Table[entry]
	core  *loopcore.Core
	sites map[entry]string // nil unless sites are recorded
}

func classOf(e entry) loopcore.Class {
	switch e.(type) {
	case *job, *lookup:
		return loopcore.PoolRequest
	case *streamRequest, *sendRequest:
		return loopcore.SocketRequest
	case *descriptor:
		return loopcore.File
	}
	return loopcore.Handle
}

func (t *table) Add(e entry) cbridge.ID {
	id, class := t.Table.Add(e), classOf(e)
	t.core.Open[class].Add(1)
	if t.sites != nil {
		t.sites[e] = t.core.Site()
		if t.core.Observer != nil && class >= loopcore.PoolRequest {
			t.core.Observer.Requested(id, t.describe(e))
		}
	}
	return id
}

func (t *table) Remove(id cbridge.ID) entry {
	e := t.Table.Remove(id)
	if e == nil {
		return nil
	}
	class := classOf(e)
	t.core.Open[class].Add(-1)
	if t.sites != nil {
		delete(t.sites, e)
		if t.core.Observer != nil && class >= loopcore.PoolRequest {
			t.core.Observer.Completed(id)
		}
	}
	return e
}

func (t *table) describe(e entry) loopcore.Resource {
	r := e.describe()
	r.Class, r.Site = classOf(e), t.sites[e]
	return r
}

// announce tells the diagnostics which entry the next event belongs to.
func (t *table) announce(id cbridge.ID) {
	var source loopcore.Resource
	if e := t.Get(id); e != nil {
		source = t.describe(e)
	}
	t.core.Cause = source.Site
	if t.core.Observer != nil {
		t.core.Observer.Dispatching(source)
	}
}
