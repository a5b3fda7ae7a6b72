package uv

import (
	"maps"
	"slices"

	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// A Resource is something that keeps a loop alive.
type Resource struct {
	// Kind is a type of handle ("tcp") or a request's operation ("stat"). It is "hold"
	// for an unreleased [Loop.Hold], and "post" or "completion" for a callback that
	// waits for its turn.
	Kind    string
	Subject string // a path, address or the like, or empty
	Site    string // the file and line that made it, if sites are recorded
}

// String returns a line such as "tcp 127.0.0.1:80, made at main.go:12".
func (r Resource) String() string {
	return loopcore.Resource{Kind: r.Kind, Subject: r.Subject, Site: r.Site}.String()
}

// ActiveResources answers "why does Run not return?". It lists each handle that
// is active and referenced or is closing, each request, and each hold and waiting
// callback. The handles of a C library are not listed; see [Loop.UnsafePointer].
func (l *Loop) ActiveResources() []Resource {
	if !l.owned() {
		return nil
	}
	var active []Resource
	for _, r := range slices.Concat((*hidden)(l).Resources(), (*hidden)(l).Owed()) {
		if r.KeepsAlive {
			active = append(active, Resource{r.Kind, r.Subject, r.Site})
		}
	}
	return active
}

// RecordSites makes the loop note the line that makes each handle, request and
// hold from now on, for [Loop.ActiveResources]. Each then costs a walk of the stack.
func (l *Loop) RecordSites() {
	if l.owned() && !l.core.Debug.Swap(true) {
		l.table.sites = map[entry]string{}
	}
}

func (h *hidden) Resources() []loopcore.Resource {
	var resources []loopcore.Resource
	for e := range h.table.All() {
		resources = append(resources, h.table.describe(e))
	}
	return resources
}

func (h *hidden) Owed() []loopcore.Resource {
	var owed []loopcore.Resource
	add := func(class loopcore.Class, kind, site string) {
		owed = append(owed, loopcore.Resource{Class: class, Kind: kind, Site: site, KeepsAlive: true})
	}
	for _, c := range h.later.waiting {
		add(loopcore.Ready, "completion", c.scope.Site())
	}
	in := &h.inbox
	in.mu.Lock()
	defer in.mu.Unlock()
	for range in.posted {
		add(loopcore.Ready, "post", "")
	}
	for range in.holds - len(in.holdSites) {
		add(loopcore.Hold, "hold", "")
	}
	for _, site := range slices.Sorted(maps.Values(in.holdSites)) {
		add(loopcore.Hold, "hold", site)
	}
	return owed
}
