package dns

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

const serverPort = 53

func (b binding) parseServer(a host.Args) goja.Value {
	text := a.String(0)
	if server, err := netip.ParseAddrPort(text); err == nil && server.Port() != 0 {
		return b.VM.NewArray(server.Addr().String(), server.Port())
	}
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		text = text[1 : len(text)-1]
	}
	if addr, err := netip.ParseAddr(text); err == nil {
		return b.VM.NewArray(addr.String(), serverPort)
	}
	return nil
}

func (b binding) systemServers(host.Args) goja.Value {
	b.Throw(b.Network.CheckLookup(""))
	var texts []string
	for _, addr := range systemServers() {
		if !slices.Contains(texts, addr.String()) {
			texts = append(texts, addr.String())
		}
	}
	if len(texts) == 0 {
		texts = []string{"127.0.0.1"} // as resolv.conf(5) has it
	}
	return b.Strings(texts)
}

func (b binding) reverseName(a host.Args) goja.Value {
	addr, err := netip.ParseAddr(a.String(0))
	if err != nil {
		return nil
	}
	var name []byte
	zone := "in-addr.arpa"
	for _, c := range slices.Backward(addr.AsSlice()) {
		if addr.Is4() {
			name = fmt.Appendf(name, "%d.", c)
		} else {
			name, zone = fmt.Appendf(name, "%x.%x.", c&15, c>>4), "ip6.arpa"
		}
	}
	return b.VM.ToValue(string(name) + zone)
}
