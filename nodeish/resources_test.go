package nodeish_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/nodeish/nodeishtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestActiveResourcesListsEachKind(t *testing.T) {
	for _, debug := range []bool{false, true} {
		var want []nodeish.Resource
		next := func(kind, subject, site string) {
			if !debug {
				site = ""
			}
			want = append(want, nodeish.Resource{Kind: kind, Subject: subject, Site: site})
		}
		var option nodeish.Option
		if debug {
			option = nodeish.WithDebug()
		}
		expect(t, "", func(p *probe) {
			next("timeout", "1m0s", uvtest.NextLine())
			p.Sleep(time.Minute)
			next("interval", "2s", uvtest.NextLine())
			defer p.SetInterval(2*time.Second, func() {}).Clear()
			next("immediate", "", uvtest.NextLine())
			p.SetImmediate(func() {})
			next("stat", "doc.go", uvtest.NextLine())
			nodefs.Stat(p.Runtime, "doc.go")
			proceed := make(chan int)
			defer close(proceed)
			next("hold", "", uvtest.NextLine())
			nodeish.Go(p.Runtime, func(context.Context) (int, error) { return <-proceed, nil })

			p.SetTimeout(time.Hour, func() {}).Unref()
			p.SetImmediate(func() {}).Unref()
			assert.ElementsMatch(t, want, p.ActiveResources())
			p.OnBeforeExit(func(int) { assert.Empty(t, p.ActiveResources()) })
		}, option)
	}
}

func TestAnIntervalSeesItselfAndATimeoutDoesNot(t *testing.T) {
	expect(t, "[interval 2ms] [interval 2ms] []", func(p *probe) {
		var interval *nodeish.Timer
		interval = p.SetInterval(2*ms, func() {
			p.log(p.ActiveResources())
			interval.Clear()
			p.log(p.ActiveResources())
		})
		p.SetTimeout(ms, func() { p.log(p.ActiveResources()) })
	})
}

func TestAnAcceptedConnectionHasItsListenersSite(t *testing.T) {
	nodeishtest.Run(t, func(rt *nodeish.Runtime) {
		site := uvtest.NextLine()
		listener := uvtest.Must(uv.NewTCP(rt.Loop()))
		accepted, accept, _ := nodeish.NewPromise[*uv.TCP](rt)
		require.NoError(t, listener.Bind(uvtest.AnyPort))
		require.NoError(t, listener.Listen(1, func(conn *uv.TCP, _ error) { accept(conn) }))
		client := uvtest.Must(uv.NewTCP(rt.Loop()))
		require.NoError(t, client.Connect(uvtest.Must(listener.LocalAddr()), func(error) {}))
		conn := uvtest.Must(accepted.Await())
		require.NoError(t, conn.ReadStart(func([]byte, error) {}))

		fromListener := 0
		for _, r := range rt.ActiveResources() {
			if r.Kind == "tcp" && r.Site == site {
				fromListener++
			}
		}
		assert.Equal(t, 2, fromListener)
		for _, h := range []uv.Handle{listener, client, conn} {
			h.Close(nil)
		}
	})
}
