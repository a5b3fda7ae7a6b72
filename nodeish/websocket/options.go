package websocket

import (
	"cmp"
	"slices"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// The defaults of [Options].
const (
	DefaultMaxMessageSize = 16 << 20
	DefaultMaxUnsent      = 16 << 20
	DefaultIdleTimeout    = 60 * time.Second
	DefaultCloseTimeout   = 5 * time.Second
)

// Options say how the connections of a server or a client behave.
type Options struct {
	// Subprotocols are those that this end speaks, the best first. A server picks the
	// first that the client offers. If there is none, the connection opens without one.
	Subprotocols []string
	// Compress offers or accepts permessage-deflate. Each message is compressed by
	// itself, unless it is short or would not shrink.
	Compress bool
	// MaxMessageSize limits a received message, in bytes after inflation. A larger one
	// closes the connection with [CloseTooLarge]. Below 1 it is [DefaultMaxMessageSize].
	MaxMessageSize int
	// MaxUnsent limits how far the peer may fall behind. Sending while more bytes than
	// this wait drops the connection with [ErrBacklog]. Below 1 it is [DefaultMaxUnsent].
	MaxUnsent int
	// FragmentSize, if positive, splits sent messages into frames of that many bytes.
	FragmentSize int
	// IdleTimeout drops a peer that has been silent for that long, or up to a quarter
	// longer, with [os.ErrDeadlineExceeded]. It is pinged once half has passed, so a
	// live peer stays. Zero means [DefaultIdleTimeout], and a negative value means none.
	IdleTimeout time.Duration
	// CloseTimeout is how long a peer may take to finish closing, not counting time in
	// which it reads what was sent before. Below 1 it is [DefaultCloseTimeout].
	CloseTimeout time.Duration
}

func (o Options) withDefaults() Options {
	o.Subprotocols = slices.Clone(o.Subprotocols)
	o.MaxMessageSize = cmp.Or(max(o.MaxMessageSize, 0), DefaultMaxMessageSize)
	o.MaxUnsent = cmp.Or(max(o.MaxUnsent, 0), DefaultMaxUnsent)
	o.FragmentSize = max(o.FragmentSize, 0)
	o.IdleTimeout = min(cmp.Or(o.IdleTimeout, DefaultIdleTimeout), nodeish.MaxDelay)
	o.CloseTimeout = min(cmp.Or(max(o.CloseTimeout, 0), DefaultCloseTimeout), nodeish.MaxDelay)
	return o
}
