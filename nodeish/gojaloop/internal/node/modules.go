package node

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// modules maps the names that scripts require to their files. A name that has the prefix
// here is known by no other.
var modules = map[string]string{
	"assert":              "assert/index.js",
	"assert/strict":       "assert/strict.js",
	"async_hooks":         "async_hooks/index.js",
	"buffer":              "buffer/index.js",
	"child_process":       "child_process/index.js",
	"cluster":             "cluster/index.js",
	"console":             "console/index.js",
	"constants":           "constants/index.js",
	"crypto":              "crypto/index.js",
	"dgram":               "dgram/index.js",
	"diagnostics_channel": "diagnostics_channel/index.js",
	"dns":                 "dns/index.js",
	"dns/promises":        "dns/promises.js",
	"domain":              "absent/domain.js",
	"events":              "events/index.js",
	"fs":                  "fs/index.js",
	"fs/promises":         "fs/promises.js",
	"http":                "http/index.js",
	"http2":               "http2/index.js",
	"https":               "https/index.js",
	"inspector":           "absent/inspector.js",
	"inspector/promises":  "absent/inspector.js",
	"module":              "module/index.js",
	"net":                 "net/index.js",
	"node:test":           "test/index.js",
	"os":                  "os/index.js",
	"path":                "path/index.js",
	"path/posix":          "path/posix.js",
	"path/win32":          "path/win32.js",
	"perf_hooks":          "perf_hooks/index.js",
	"process":             "process/index.js",
	"punycode":            "punycode/index.js",
	"querystring":         "querystring/index.js",
	"readline":            "readline/index.js",
	"readline/promises":   "readline/promises.js",
	"repl":                "absent/repl.js",
	"stream":              "stream/index.js",
	"stream/consumers":    "stream/consumers.js",
	"stream/promises":     "stream/promises.js",
	"stream/web":          "webstreams/index.js",
	"string_decoder":      "string_decoder/index.js",
	"sys":                 "util/index.js",
	"timers":              "timers/index.js",
	"timers/promises":     "timers/promises.js",
	"tls":                 "tls/index.js",
	"trace_events":        "absent/trace_events.js",
	"tty":                 "tty/index.js",
	"url":                 "url/index.js",
	"util":                "util/index.js",
	"util/types":          "util/types.js",
	"v8":                  "v8/index.js",
	"vm":                  "absent/vm.js",
	"wasi":                "absent/wasi.js",
	"worker_threads":      "worker_threads/index.js",
	"zlib":                "zlib/index.js",
}

// Has reports whether name, as a script gives it, is that of a built-in module.
func Has(name string) bool { return fileOf(name) != "" }

func fileOf(name string) string {
	return cmp.Or(modules[name], modules[strings.TrimPrefix(name, "node:")])
}

// Names returns the names of the built-in modules, with "node:" only where it is needed, in order.
func Names() []string { return slices.Sorted(maps.Keys(modules)) }
