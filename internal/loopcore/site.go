package loopcore

import (
	"cmp"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"sync"
)

// Site returns the file and line of the user's code that is scheduling something. Where
// the library acts alone, as when it accepts a connection, that is the line which
// started the current work, such as the call of Listen. Any goroutine may call it.
func (c *Core) Site() string {
	if site := Caller(); site != "" || !c.OnOwner() {
		return site
	}
	return cmp.Or(c.Cause, c.Current.Site())
}

// Site returns where the scope's callback was scheduled, if that was recorded.
func (s *Scope) Site() string {
	if s == nil || s.Origin == nil {
		return ""
	}
	return s.Origin.Site
}

// Caller returns the file and line of the nearest caller outside the library, or
// "" if the running callback has none.
func Caller() string {
	var stack [32]uintptr
	for _, pc := range stack[:runtime.Callers(2, stack[:])] {
		if f := frameAt(pc); f.final {
			return f.site
		}
	}
	return ""
}

// A frame is what Caller needs to know of one stack frame. It is final if the search
// ends there: at a user's function, or where the running callback began.
type frame struct {
	site  string
	final bool
}

var (
	frames sync.Map // of program counter to frame
	module = strings.TrimSuffix(reflect.TypeFor[Core]().PkgPath(), "internal/loopcore")
	// library begins the names of functions that work on a user's behalf.
	library = []string{module + "uv.", module + "uv/", module + "nodeish", module + "internal/", "runtime.", "crypto/tls."}
	bottoms = []string{module + "internal/loopcore.(*Core).Receive", module + "internal/loopcore.(*Core).Admit", module + "nodeish.(*coroutine).serve"}
)

func frameAt(pc uintptr) frame {
	if known, ok := frames.Load(pc); ok {
		return known.(frame)
	}
	var f frame
	switch at, _ := runtime.CallersFrames([]uintptr{pc}).Next(); {
	case hasAnyPrefix(at.Function, bottoms):
		f.final = true
	case !hasAnyPrefix(at.Function, library) || strings.HasSuffix(at.File, "_test.go"):
		f = frame{fmt.Sprintf("%s:%d", at.File, at.Line), true}
	}
	frames.Store(pc, f)
	return f
}

func hasAnyPrefix(s string, prefixes []string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}
