//go:build unix

package child_test

import (
	"context"
	"io"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/child"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

const shortGrace = 20 * time.Millisecond

// osPipe stays open until the test ends, and so does a child that reads it.
func osPipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	require.NoError(t, err)
	t.Cleanup(func() {
		r.Close()
		w.Close()
	})
	return r, w
}

func cancellable(rt *nodeish.Runtime, args []string, options child.Options) (p *child.Process, cancel func()) {
	ctx, cancel := context.WithCancel(rt.Context())
	rt.RunWith(ctx, func() { p = uvtest.Must(child.Spawn(rt, args, options)) })
	return p, cancel
}

func TestAStubbornChildIsKilledAfterItsGracePeriod(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		spared, cancelSpared := cancellable(rt, play("wait", "stubbornly"), child.Options{GracePeriod: -1})
		killed, cancel := cancellable(rt, play("wait", "stubbornly"), child.Options{GracePeriod: shortGrace})
		await(spared.Stdout().Read(0))
		await(killed.Stdout().Read(0))
		cancelSpared()
		cancel()
		assert.Equal(t, os.Kill, await(killed.Wait()).Signal)
		spared.Stdin().End()
		assert.True(t, await(spared.Wait()).Success())
	})
}

func TestRunKillsAStubbornChildAtItsLimit(t *testing.T) {
	endless, _ := osPipe(t)
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		options := child.Options{Stdio: []uv.Stdio{uv.StdioFrom(endless), uv.StdioOutput()}, GracePeriod: shortGrace}
		var failure *child.RunError
		require.ErrorAs(t, nodetrace.Reason(child.Run(rt, play("wait", "stubbornly"), child.RunOptions{Options: options, MaxOutput: 1})), &failure)
		assert.ErrorIs(t, failure, stream.ErrTooLarge)
		assert.Equal(t, os.Kill, failure.Status.Signal)
	})
}

func TestAGrandchildHoldsNoPipeBeyondTheGracePeriod(t *testing.T) {
	endless, _ := osPipe(t)
	for _, args := range [][]string{play("abandon"), play("abandon", "and stay")} {
		nodetrace.Async(t, func(rt *nodeish.Runtime) {
			stdio := []uv.Stdio{uv.StdioFrom(endless), uv.StdioOutput(), uv.StdioOutput(), uv.StdioOutput()}
			p, cancel := cancellable(rt, args, child.Options{Stdio: stdio, GracePeriod: shortGrace})
			exit := exited(rt, p)
			assert.Equal(t, "r", string(await(p.Stdout().Read(1))))
			if args[len(args)-1] == "abandon" {
				await(exit)
			}
			cancel()
			await(p.Wait())
			assert.Equal(t, "eady", string(await(stream.ReadAll(p.Stdout(), 10))))
		})
	}
}

func TestTheRuntimesEndSeesAStubbornChildOut(t *testing.T) {
	endless, _ := osPipe(t)
	alive, held := osPipe(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	assert.ErrorIs(t, nodeish.Run(ctx, func(rt *nodeish.Runtime) {
		stdio := []uv.Stdio{uv.StdioFrom(endless), uv.StdioOutput(), uv.StdioFrom(held)}
		p := uvtest.Must(child.Spawn(rt, play("wait", "stubbornly"), child.Options{Stdio: stdio, GracePeriod: shortGrace}))
		p.Stdout().OnData(func([]byte) { cancel() })
	}), context.Canceled)
	held.Close()
	assert.Empty(t, uvtest.Must(io.ReadAll(alive)), "which ends with the child")
}

func TestInputThatTheExitOvertakesIsAnError(t *testing.T) {
	endless, _ := osPipe(t)
	require.NoError(t, syscall.SetNonblock(int(endless.Fd()), false))
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		// The process that stays behind holds the input open, and never reads it.
		stdio := []uv.Stdio{uv.StdioInput(), {}, {}, uv.StdioFrom(endless)}
		p := uvtest.Must(child.Spawn(rt, []string{"exec 4<&0; cat <&3 &"}, child.Options{Shell: true, Stdio: stdio}))
		var failure error
		p.Stdin().OnError(func(err error) { failure = err })
		p.Stdin().Write(make([]byte, 4<<20))
		p.Stdin().End()
		assert.ErrorIs(t, nodetrace.Reason(stream.Finished(p.Stdin())), syscall.EPIPE)
		assert.ErrorContains(t, failure, "a child that has exited")
	})
}

func TestAShortageOfDescriptorsIsNamed(t *testing.T) {
	skipUnlessForks(t)
	uvtest.Isolate(t, func() {
		nodetrace.Async(t, func(rt *nodeish.Runtime) {
			hoard := uvtest.TakeAllDescriptors(t)
			for {
				_, err := child.Run(rt, play("args"), child.RunOptions{}).Await()
				if err == nil {
					break
				}
				require.ErrorContains(t, err, "EMFILE")
				require.True(t, hoard.Release(1))
			}
		})
	})
}
