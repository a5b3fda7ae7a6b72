//go:build unix

package nodeishtest

import "time"

// settleTime is how long sockets must be silent after I/O before the clock jumps.
// Loopback data has nearly always arrived by the time that its write returns.
const settleTime = 2 * time.Millisecond
