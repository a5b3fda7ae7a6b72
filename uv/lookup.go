package uv

import (
	"errors"
	"net/netip"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// AddrHints narrow what [GetAddrInfo] finds. The zero value asks for TCP
// addresses of both families.
type AddrHints struct {
	IPVersion      int  // 4, 6, or 0 for both
	UDP            bool // the service is one of UDP's
	Passive        bool // an empty host means every local address, not loopback (AI_PASSIVE)
	CanonicalName  bool // fill in AddrInfo.CanonicalName (AI_CANONNAME)
	NumericHost    bool // accept only an address as the host (AI_NUMERICHOST)
	NumericService bool // accept only a port as the service (AI_NUMERICSERV)
	Configured     bool // leave out a family in which this machine has no address (AI_ADDRCONFIG)
	V4Mapped       bool // for version 6, map IPv4 addresses if there is no other (AI_V4MAPPED)
	All            bool // with V4Mapped, map them in any case (AI_ALL)
}

// An AddrInfo is what [GetAddrInfo] found.
type AddrInfo struct {
	Addrs         []netip.AddrPort // in the system's order of preference
	CanonicalName string
}

// GetAddrInfo asks the system's resolver for the addresses of a host and the
// port of a service (uv_getaddrinfo). Either may be numeric, and one may be
// empty. Look-ups take at most half of the pool's threads. One that finds nothing
// while the process is out of descriptors fails with [EMFILE].
//
// The resolver reads the C environment without a lock, so os.Setenv or
// os.Unsetenv during a look-up can crash the process.
func GetAddrInfo(loop *Loop, host, service string, hints AddrHints, done func(info AddrInfo, err error)) (Request, error) {
	r := &lookup{op: "getaddrinfo", subject: host}
	if host == "" {
		r.subject = service
	}
	r.missed = func(event cbridge.Event) bool {
		code := Errno(event.Status)
		return code == EAI_SERVICE && !hints.NumericService || code < 0 && !hints.NumericHost
	}
	if done != nil {
		r.done = func(event cbridge.Event, err error) {
			var info AddrInfo
			if err == nil {
				info.Addrs = event.LookupAddresses()
				info.CanonicalName, _ = event.LookupNames()
			}
			done(info, err)
		}
	}
	flags := flagIf(hints.Passive, cbridge.AddrPassive) | flagIf(hints.CanonicalName, cbridge.AddrCanonicalName) |
		flagIf(hints.NumericHost, cbridge.AddrNumericHost) | flagIf(hints.NumericService, cbridge.AddrNumericService) |
		flagIf(hints.Configured, cbridge.AddrConfigured) | flagIf(hints.V4Mapped, cbridge.AddrV4Mapped) |
		flagIf(hints.All, cbridge.AddrAll)
	return r.submit(loop, checkLookup(host, service, hints.IPVersion), func(id cbridge.ID) (cbridge.PoolRequest, int) {
		return loop.core.Native.GetAddrInfo(id, host, service, hints.IPVersion, hints.UDP, flags)
	})
}

// NameHints change what [GetNameInfo] finds.
type NameHints struct {
	UDP            bool // the port is one of UDP's (NI_DGRAM)
	NumericHost    bool // give the address as text, without asking (NI_NUMERICHOST)
	NumericService bool // give the port as text (NI_NUMERICSERV)
	NameRequired   bool // fail if the address has no name, instead of giving it as text (NI_NAMEREQD)
}

// GetNameInfo is the reverse of [GetAddrInfo], whose warning applies to it too
// (uv_getnameinfo). If the process is out of descriptors and no name was found, it fails
// with [EMFILE] instead of giving the address or port as text.
func GetNameInfo(loop *Loop, addr netip.AddrPort, hints NameHints, done func(host, service string, err error)) (Request, error) {
	r := &lookup{op: "getnameinfo", subject: addr.String()}
	r.missed = func(event cbridge.Event) bool {
		host, service := event.LookupNames()
		_, notNumeric := netip.ParseAddr(host)
		return event.Status < 0 || !hints.NumericHost && notNumeric == nil ||
			!hints.NumericService && service == strconv.Itoa(int(addr.Port()))
	}
	if done != nil {
		r.done = func(event cbridge.Event, err error) {
			var host, service string
			if err == nil {
				host, service = event.LookupNames()
			}
			done(host, service, err)
		}
	}
	var invalid error
	if !addr.IsValid() {
		invalid = errNoAddress
	}
	flags := flagIf(hints.UDP, cbridge.NameDatagram) | flagIf(hints.NameRequired, cbridge.NameRequired) |
		flagIf(hints.NumericHost, cbridge.NameNumericHost) | flagIf(hints.NumericService, cbridge.NameNumericService)
	return r.submit(loop, invalid, func(id cbridge.ID) (cbridge.PoolRequest, int) {
		return loop.core.Native.GetNameInfo(id, addr, flags)
	})
}

func flagIf(set bool, flag int) int {
	if set {
		return flag
	}
	return 0
}

func checkLookup(host, service string, version int) error {
	const longest = 255
	port, err := strconv.ParseInt(service, 10, 32)
	switch {
	case host == "" && service == "":
		return refuse(EINVAL, "the host and the service are both empty")
	case len(service) > longest || encodedHostBound(host) > longest:
		return refuse(EINVAL, "a name is longer than 255 bytes once encoded")
	case strings.ContainsRune(host+service, 0) || !utf8.ValidString(host) || !utf8.ValidString(service):
		return refuse(EINVAL, "a name holds a NUL byte or is not UTF-8")
	case port < 0 || port > 65535 || errors.Is(err, strconv.ErrRange): // glibc would wrap it
		return refuse(EINVAL, "the port is not from 0 to 65535")
	case version != 0 && version != 4 && version != 6:
		return refuse(EINVAL, "the IP version must be 4, 6 or 0")
	}
	return nil
}

// encodedHostBound returns the length of host that must be within the limit. Before 1.48
// libuv can overrun its buffer with a name that Punycode makes longer, so there the
// result is the longest that the encoded name could be.
func encodedHostBound(host string) int {
	const perLabel, perRune = len("xn---"), 9
	if cbridge.LoadedVersion.AtLeast(48) {
		return len(host)
	}
	bound, encoded := 0, false
	for _, r := range host {
		switch {
		case r == '.' || r == '。' || r == '．' || r == '｡':
			bound, encoded = bound+1, false
		case r < utf8.RuneSelf:
			bound++
		default:
			bound, encoded = bound+perRune+flagIf(!encoded, perLabel), true
		}
	}
	return max(bound, len(host))
}

// A lookup is a request to the resolver.
type lookup struct {
	poolTicket
	op, subject string
	loop        *Loop
	scope       *loopcore.Scope
	done        func(cbridge.Event, error)
	// missed reports whether the resolver looked for a name and did not find it.
	missed func(cbridge.Event) bool
	// shortage is the error if descriptors were short when the look-up began. They may
	// be free again by the time that its result arrives.
	shortage error
}

func (r *lookup) submit(loop *Loop, invalid error, start func(cbridge.ID) (cbridge.PoolRequest, int)) (Request, error) {
	if r.done == nil {
		invalid = errNilCallback
	}
	if err := firstError(loop.checkAccepting(), invalid); err != nil {
		return Request{}, opError(r.op, r.subject, err)
	}
	r.loop, r.scope, r.shortage = loop, loop.core.Capture(), shortage()
	id := loop.table.Add(r)
	var code int
	if r.c, code = start(id); code < 0 {
		loop.table.Remove(id)
		return Request{}, opError(r.op, r.subject, Errno(code))
	}
	return Request{loop, id}, nil
}

func (r *lookup) notify(event cbridge.Event) {
	cause := errorOf(event.Status)
	if event.Status != cbridge.ECANCELED && r.missed(event) {
		cause = firstError(r.shortage, shortage(), cause)
	}
	r.loop.core.Invoke(r.scope, func() { r.done(event, opError(r.op, r.subject, cause)) })
}

func (r *lookup) shut() { r.cancel() }

func (r *lookup) describe() loopcore.Resource {
	return loopcore.Resource{Kind: r.op, Subject: r.subject, KeepsAlive: true, Scope: r.scope}
}
