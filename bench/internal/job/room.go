//go:build linux

package job

import "sync"

// A Room is the set of connections that hear a broadcast, for a server that uses it
// from several goroutines. The zero value is empty.
type Room[Conn comparable] struct {
	mu      sync.Mutex
	members map[Conn]struct{}
}

// Join adds conn.
func (r *Room[Conn]) Join(conn Conn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.members == nil {
		r.members = map[Conn]struct{}{}
	}
	r.members[conn] = struct{}{}
}

// Leave removes conn.
func (r *Room[Conn]) Leave(conn Conn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.members, conn)
}

// Each calls f with every member, and keeps other goroutines out meanwhile.
func (r *Room[Conn]) Each(f func(Conn)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for member := range r.members {
		f(member)
	}
}
