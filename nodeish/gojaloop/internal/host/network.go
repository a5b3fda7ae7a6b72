package host

import (
	"fmt"
	"net"
	"net/netip"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	anyHostOrPort = "*"
	pathPrefix    = "unix:"
)

// Network decides which addresses a script may use. The zero value refuses all.
type Network struct {
	everywhere bool
	endpoints  []endpoint
	paths      []string
}

// An endpoint is one granted host and port.
type endpoint struct {
	name string // in lower case; empty if the grant gave an address
	port int    // or -1 for any
	// addresses holds the one that the grant gave, or all that look-ups have given for name.
	addresses map[netip.Addr]bool
}

// ParseNetwork reads grants of the forms "*", "HOST:PORT" and "unix:PATH".
func ParseNetwork(grants []string) (*Network, error) {
	n := &Network{}
	for _, grant := range grants {
		if path, ok := strings.CutPrefix(grant, pathPrefix); ok && filepath.IsAbs(path) {
			n.paths = append(n.paths, path)
		} else if e, ok := parseEndpoint(grant); ok {
			n.endpoints = append(n.endpoints, e)
		} else if grant == anyHostOrPort {
			n.everywhere = true
		} else {
			return nil, fmt.Errorf("the network grant %q is not HOST:PORT, unix: and an absolute path, or *", grant)
		}
	}
	return n, nil
}

func parseEndpoint(grant string) (e endpoint, ok bool) {
	name, port, err := net.SplitHostPort(grant)
	if err != nil || name == "" || name != anyHostOrPort && strings.Contains(name, anyHostOrPort) {
		return e, false
	}
	e = endpoint{port: -1, addresses: map[netip.Addr]bool{}}
	if port != anyHostOrPort {
		number, err := strconv.ParseUint(port, 10, 16)
		if err != nil {
			return e, false
		}
		e.port = int(number)
	}
	if address, err := netip.ParseAddr(name); err == nil {
		e.addresses[canonicalAddress(address)] = true
	} else {
		e.name = canonicalName(name)
	}
	return e, true
}

func canonicalName(name string) string { return strings.TrimSuffix(strings.ToLower(name), ".") }

// canonicalAddress makes "::" and "0.0.0.0" one, since a server that names no host gets either.
func canonicalAddress(address netip.Addr) netip.Addr {
	if address = address.Unmap(); address.IsUnspecified() {
		return netip.IPv4Unspecified()
	}
	return address
}

// Check returns a [Denial] unless a script may connect, send or bind to address.
func (n *Network) Check(address netip.AddrPort) error {
	return n.denyUnless(address.String(), slices.ContainsFunc(n.endpoints, func(e endpoint) bool {
		return (e.port < 0 || e.port == int(address.Port())) && (e.name == anyHostOrPort || e.addresses[canonicalAddress(address.Addr())])
	}))
}

// CheckPath is Check for a Unix socket or a named pipe. path must be spelled as in the
// grant, because a link can make two spellings that clean alike name different sockets.
func (n *Network) CheckPath(path string) error {
	return n.denyUnless(path, slices.Contains(n.paths, path))
}

// CheckLookup returns a [Denial] unless a script may look name up. Any grant of a host
// allows it, since only the answer tells whether name leads to that host.
func (n *Network) CheckLookup(name string) error { return n.denyUnless(name, len(n.endpoints) > 0) }

// Resolved extends the grants of name to the addresses that the system's resolver has
// given for it. It is not for an answer that a script has supplied, or whose server it chose.
func (n *Network) Resolved(name string, addresses []netip.Addr) {
	name = canonicalName(name)
	for _, e := range n.endpoints {
		if e.name != "" && e.name == name {
			for _, address := range addresses {
				e.addresses[canonicalAddress(address)] = true
			}
		}
	}
}

func (n *Network) denyUnless(resource string, granted bool) error {
	if granted || n.everywhere {
		return nil
	}
	return &Denial{Permission: "Net", Resource: resource}
}
