package node

import (
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	asynchooks "github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/async_hooks"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/buffer"
	childprocess "github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/child_process"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/crypto"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/dgram"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/dns"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/fetch"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/fs"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/http"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/intl"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/language"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/net"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/os"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/path"
	perfhooks "github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/perf_hooks"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/process"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/timers"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/tls"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/url"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/util"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/zlib"
)

// bindings holds the Go half of each folder that has one.
var bindings = map[string]host.Binding{
	"child_process": childprocess.Binding,

	"language":    language.Binding,
	"util":        util.Binding,
	"async_hooks": asynchooks.Binding,
	"dns":         dns.Binding,
	"dgram":       dgram.Binding,
	"os":          os.Binding,
	"net":         net.Binding,
	"perf_hooks":  perfhooks.Binding,
	"process":     process.Binding,
	"timers":      timers.Binding,
	"http":        http.Binding,
	"intl":        intl.Binding,
	"buffer":      buffer.Binding,
	"path":        path.Binding,
	"url":         url.Binding,
	"fetch":       fetch.Binding,
	"fs":          fs.Binding,
	"zlib":        zlib.Binding,
	"tls":         tls.Binding,
	"crypto":      crypto.Binding,
}
