package intl

import (
	"os"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

const mostMilliseconds = 8.64e15

func zoneMembers(h *host.Host) host.Members {
	return host.Members{
		"localZoneName": func(host.Args) goja.Value { return h.VM.ToValue(localZoneName()) },
		"findZone": func(a host.Args) goja.Value {
			name := a.String(0)
			zone, err := time.LoadLocation(name)
			if err != nil || name == "" || name == "Local" {
				return nil
			}
			return host.Wrap(h, zone)
		},
		"zoneAt": func(a host.Args) goja.Value {
			name, offset := time.UnixMilli(a.Int(1, -mostMilliseconds, mostMilliseconds)).In(host.Unwrap[*time.Location](a, 0)).Zone()
			return h.VM.NewArray(offset, name)
		},
	}
}

// localZoneName looks where package time does, which keeps the name to itself.
func localZoneName() string {
	name, isSet := os.LookupEnv("TZ")
	if !isSet {
		name, _ = os.Readlink("/etc/localtime")
	}
	if _, rest, ok := strings.Cut(name, "zoneinfo/"); ok {
		return rest
	}
	return strings.TrimPrefix(name, ":")
}
