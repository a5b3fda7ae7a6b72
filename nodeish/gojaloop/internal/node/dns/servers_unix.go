//go:build unix

package dns

import (
	"net/netip"
	"os"
	"strings"
)

func systemServers() (servers []netip.Addr) {
	settings, _ := os.ReadFile("/etc/resolv.conf") // a missing file names no server
	for line := range strings.Lines(string(settings)) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == "nameserver" {
			if addr, err := netip.ParseAddr(words[1]); err == nil {
				servers = append(servers, addr)
			}
		}
	}
	return servers
}
