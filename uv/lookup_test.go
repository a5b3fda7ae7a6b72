package uv_test

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestGetAddrInfo(t *testing.T) {
	loop := uvtest.NewLoop(t)
	r := replyOf[uv.AddrInfo](t, loop)
	for _, c := range []struct {
		host, service string
		hints         uv.AddrHints
		want          string
	}{
		{"localhost", "8080", uv.AddrHints{IPVersion: 4}, "127.0.0.1:8080"},
		{"127.0.0.2", "", uv.AddrHints{NumericHost: true}, "127.0.0.2:0"},
		{"::1", "53", uv.AddrHints{UDP: true, NumericHost: true, NumericService: true}, "[::1]:53"},
		{"", "80", uv.AddrHints{IPVersion: 4}, "127.0.0.1:80"},
		{"", "80", uv.AddrHints{IPVersion: 4, Passive: true}, "0.0.0.0:80"},
	} {
		info := r.get(uv.GetAddrInfo(loop, c.host, c.service, c.hints, r.take))
		assert.Contains(t, info.Addrs, netip.MustParseAddrPort(c.want))
		assert.Empty(t, info.CanonicalName)
	}
	assert.NotEmpty(t, r.get(uv.GetAddrInfo(loop, "localhost", "", uv.AddrHints{IPVersion: 4, CanonicalName: true}, r.take)).CanonicalName)

	err := r.wait(uv.GetAddrInfo(loop, "localhost", "", uv.AddrHints{NumericHost: true}, r.take))
	assert.ErrorContains(t, err, "getaddrinfo localhost: ")
	assert.ErrorIs(t, err, uv.EAI_NONAME)
}

func TestGetAddrInfoRefusesBadNames(t *testing.T) {
	loop := uvtest.NewLoop(t)
	offline := uv.AddrHints{NumericHost: true, NumericService: true}
	done := func(uv.AddrInfo, error) { t.Error("a refused request completed") }
	for _, names := range [][2]string{
		{"", ""},
		{strings.Repeat("a", 256), ""},
		{strings.Repeat("é.", 80), ""}, // 240 bytes that encode to 640
		{"127.0.0.1\x00", ""},
		{"127.0.0.1", "80\x00"},
		{"\xff", ""},
		{"127.0.0.1", "65536"},
		{"127.0.0.1", "-1"},
	} {
		assert.ErrorIs(t, refusalOf(uv.GetAddrInfo(loop, names[0], names[1], offline, done)), uv.EINVAL, "%.20q", names)
	}
	offline.IPVersion = 5
	assert.ErrorIs(t, refusalOf(uv.GetAddrInfo(loop, "127.0.0.1", "", offline, done)), uv.EINVAL)
}

func TestGetNameInfo(t *testing.T) {
	loop := uvtest.NewLoop(t)
	r := replyOf[[2]string](t, loop)
	take := func(host, service string, err error) { r.take([2]string{host, service}, err) }
	numeric := uv.NameHints{NumericHost: true, NumericService: true}
	assert.Equal(t, [2]string{"::1", "443"}, r.get(uv.GetNameInfo(loop, netip.MustParseAddrPort("[::1]:443"), numeric, take)))

	named := r.get(uv.GetNameInfo(loop, netip.MustParseAddrPort("127.0.0.1:80"), uv.NameHints{NumericService: true, NameRequired: true}, take))
	assert.Regexp(t, "[[:alpha:]]", named[0])
	assert.Equal(t, "80", named[1])
}
