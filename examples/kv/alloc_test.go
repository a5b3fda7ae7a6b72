package main

import (
	"context"
	"io"
	"net/netip"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

// The server runs in this process, so the count covers the whole path from the poll
// to the reply's system call.
func TestGetAllocatesNothing(t *testing.T) {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-asan", Value: "true"}) {
		t.Skip("AddressSanitizer moves variables to the heap")
	}
	ctx, stop := context.WithCancel(t.Context())
	listening, ended := make(chan netip.AddrPort, 1), make(chan error)
	go func() {
		ended <- nodeish.Run(ctx, func(rt *nodeish.Runtime) {
			server := nodenet.NewServer(rt, nodenet.ServerOptions{}, newDatabase(rt).accept)
			server.Listen("127.0.0.1:0")
			listening <- server.Addr()
		})
	}()
	defer func() {
		stop()
		assert.ErrorIs(t, <-ended, context.Canceled)
	}()

	p := dial(t, <-listening)
	key, value := strings.Repeat("k", 100), strings.Repeat("v", 3000)
	p.ask("SET", key, value, "EX", "1000")
	request := []byte(strings.Repeat(array("GET", key)+"get '"+key+"'\r\n"+array("GET", "absent"), 4))
	want := strings.Repeat(bulkString(value)+bulkString(value)+replyNull, 4)
	got := make([]byte, len(want))
	assert.Zero(t, testing.AllocsPerRun(500, func() {
		must(p.conn.Write(request))
		must(io.ReadFull(p.conn, got))
	}))
	assert.Equal(t, want, string(got))
}
