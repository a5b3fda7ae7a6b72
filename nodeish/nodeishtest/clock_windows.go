package nodeishtest

import "time"

// settleTime is how long sockets must be silent after I/O before the clock jumps. A
// completion reaches the loop's port some time after the data was sent.
const settleTime = 50 * time.Millisecond
