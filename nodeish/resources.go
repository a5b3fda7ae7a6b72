package nodeish

import (
	"slices"
	"time"

	"github.com/uvgo-dev/uvgo/internal/loopcore"
	"github.com/uvgo-dev/uvgo/internal/runconfig"
	"github.com/uvgo-dev/uvgo/uv"
)

// A Resource is something that keeps the loop alive. A runtime adds the kinds
// "timeout", "interval" and "immediate" to those of package uv. A function started
// by [Go] is a "hold".
type Resource = uv.Resource

// ActiveResources answers "why does Run not return?". It lists each handle,
// request, hold, timer and immediate that keeps the loop alive
// (process.getActiveResourcesInfo), and with [WithDebug] the line that made it.
// Another goroutine asks through [Call].
func (rt *Runtime) ActiveResources() []Resource {
	if !rt.core.Owned() {
		return nil
	}
	active := rt.loop.ActiveResources()
	for _, r := range rt.referencedWork() {
		active = append(active, Resource{Kind: r.Kind, Subject: r.Subject, Site: r.Site})
	}
	return active
}

// referencedWork describes the timers and immediates that keep the loop alive.
func (rt *Runtime) referencedWork() []loopcore.Resource {
	var work []loopcore.Resource
	add := func(class loopcore.Class, kind, subject string, scope *loopcore.Scope) {
		work = append(work, loopcore.Resource{Class: class, Kind: kind, Subject: subject, Site: scope.Site(), KeepsAlive: true})
	}
	addTimer := func(t *timerEntry) {
		switch {
		case !t.referenced:
		case t.repeats:
			add(loopcore.Timer, "interval", t.delay.duration().String(), t.scope)
		default:
			add(loopcore.Timer, "timeout", t.delay.duration().String(), t.scope)
		}
	}
	if t := rt.timers.repeating; t != nil && t.active && !t.listed {
		addTimer(t)
	}
	for _, list := range rt.timers.byExpiry {
		for t := list.head; t != nil; t = t.next {
			addTimer(t)
		}
	}
	for position := rt.immediates.head; position < rt.immediates.tail; position++ {
		if im := rt.immediates.at(position); im.referenced {
			add(loopcore.Ready, "immediate", "", im.scope)
		}
	}
	return work
}

// inspector is a Runtime as a [runconfig.Supervisor] sees it.
type inspector Runtime

func (in *inspector) Activity() runconfig.Activity { return in.observer.activity }

func (in *inspector) NextDue() (due time.Duration, ok bool) {
	return in.timers.wakeUp.duration(), in.timers.wakeUp != never
}

func (in *inspector) Resources() []loopcore.Resource {
	driver := in.core.Driver
	all := slices.Concat(driver.Resources(), driver.Owed(), (*Runtime)(in).referencedWork())
	for co := in.coroutines.newest; co != nil; co = co.older {
		all = append(all, loopcore.Resource{Class: loopcore.Await, Kind: "await", Site: co.awaitsAt})
	}
	return all
}
