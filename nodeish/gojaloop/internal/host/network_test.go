package host

import (
	"errors"
	"net/netip"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func parsed(t *testing.T, grants ...string) *Network {
	t.Helper()
	n, err := ParseNetwork(grants)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func wantAllowed(t *testing.T, what string, err error, want bool) {
	t.Helper()
	if _, denied := errors.AsType[*Denial](err); denied == want || want && err != nil {
		t.Errorf("%s: got %v, want allowed = %v", what, err, want)
	}
}

func TestAGrantCoversItsHostAndPortAlone(t *testing.T) {
	for _, c := range []struct {
		grant, address string
		want           bool
	}{
		{"*", "127.0.0.1:80", true},
		{"127.0.0.1:80", "127.0.0.1:80", true},
		{"127.0.0.1:80", "[::ffff:127.0.0.1]:80", true},
		{"127.0.0.1:80", "127.0.0.1:81", false},
		{"127.0.0.1:80", "127.0.0.1:0", false},
		{"127.0.0.1:80", "127.0.0.2:80", false},
		{"127.0.0.1:80", "0.0.0.0:80", false},
		{"127.0.0.1:*", "127.0.0.1:0", true},
		{"127.0.0.1:*", "[::1]:80", false},
		{"[0::1]:80", "[::1]:80", true},
		{"0.0.0.0:80", "[::]:80", true},
		{"0.0.0.0:80", "127.0.0.1:80", false},
		{"*:80", "[::1]:80", true},
		{"*:80", "[::1]:81", false},
		{"localhost:80", "127.0.0.1:80", false},
	} {
		wantAllowed(t, c.grant+" for "+c.address, parsed(t, c.grant).Check(netip.MustParseAddrPort(c.address)), c.want)
	}
}

func TestAGrantOfANameCoversWhatThatNameResolvedTo(t *testing.T) {
	n := parsed(t, "Service.test:80", "127.0.0.9:81")
	n.Resolved("service.TEST.", []netip.Addr{netip.MustParseAddr("127.0.0.2")})
	n.Resolved("other.test", []netip.Addr{netip.MustParseAddr("127.0.0.3")})
	n.Resolved("", []netip.Addr{netip.MustParseAddr("127.0.0.4")})
	for address, want := range map[string]bool{"127.0.0.2:80": true, "127.0.0.2:81": false, "127.0.0.3:80": false, "127.0.0.4:81": false} {
		wantAllowed(t, address, n.Check(netip.MustParseAddrPort(address)), want)
	}
}

func TestPathsAndLookupsNeedTheirOwnKindOfGrant(t *testing.T) {
	path := filepath.Join(uvtest.TempDir(t), "a b.sock")
	byPath, byHost := parsed(t, "unix:"+path), parsed(t, "*:*")
	wantAllowed(t, "the path", byPath.CheckPath(path), true)
	wantAllowed(t, "another path", byPath.CheckPath(path+"2"), false)
	wantAllowed(t, "a look-up by a path's grant", byPath.CheckLookup("localhost"), false)
	wantAllowed(t, "a path by a host's grant", byHost.CheckPath(path), false)
	wantAllowed(t, "a look-up", byHost.CheckLookup("localhost"), true)
}

func TestAMalformedGrantIsNamed(t *testing.T) {
	for _, grant := range []string{"", "localhost", ":80", "localhost:", "localhost:http", "localhost:65536", "::1:80", "*.test:80", "unix:a.sock"} {
		if _, err := ParseNetwork([]string{"*", grant}); err == nil || !strings.Contains(err.Error(), strconv.Quote(grant)) {
			t.Errorf("%q: got %v", grant, err)
		}
	}
}
