package child_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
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

func TestAPipelineCarriesEveryByte(t *testing.T) {
	data := uvtest.Must(io.ReadAll(io.LimitReader(rand.NewChaCha8([32]byte{}), 3<<20)))
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		first, second := spawn(rt, "cat"), spawn(rt, "cat")
		first.Stdin().Write(data)
		first.Stdin().End()
		stream.Pipe(second.Stdin(), first.Stdout())
		assert.True(t, bytes.Equal(data, await(stream.ReadAll(second.Stdout(), len(data)))))
		assert.True(t, await(first.Wait()).Success())
		assert.True(t, await(second.Wait()).Success())
	})
}

func TestOutputOutlastsTheChild(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		p := spawn(rt, "exit", "3")
		assert.Equal(t, "o", string(await(p.Stdout().Read(1))))
		assert.Equal(t, uv.ExitStatus{Code: 3}, await(p.Wait()))
		assert.Equal(t, "ut", string(await(stream.ReadAll(p.Stdout(), 10))))
		assert.Equal(t, "err", string(await(stream.ReadAll(p.Stderr(), 10))))
		assert.Equal(t, uv.ExitStatus{Code: 3}, await(p.Wait()))
		assert.ErrorIs(t, p.Kill(nil), uv.ESRCH)

		// More than the stream buffers, but no more than it and the pipe do.
		const size = stream.DefaultHighWaterMark + 30_000
		p = spawn(rt, "write", "stdout", fmt.Sprint(size))
		await(p.Wait())
		assert.Len(t, await(stream.ReadAll(p.Stdout(), size)), size)
	})
}

func TestCloseWaitsForAPausedStream(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		p := spawn(rt, "exit", "0")
		var events []string
		p.Stdout().OnData(func(p []byte) { events = append(events, string(p)) })
		p.Stdout().Pause()
		p.OnClose(func(uv.ExitStatus) { events = append(events, "close") })
		await(exited(rt, p))
		await(child.Run(rt, play("args"), child.RunOptions{})) // many turns
		assert.Empty(t, events)
		p.Stdout().Resume()
		await(p.Wait())
		assert.Equal(t, []string{"out", "close"}, events)
	})
}

func TestAListenerAddedAtTheExitMissesNothing(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		p := spawn(rt, "hang up")
		await(stream.Finished(p.Stderr())) // which ends after stdout
		var events []string
		p.OnExit(func(uv.ExitStatus) { p.Stdout().OnData(func(p []byte) { events = append(events, string(p)) }) })
		p.OnClose(func(uv.ExitStatus) { events = append(events, "close") })
		p.Stdin().End()
		await(p.Wait())
		assert.Equal(t, []string{"out", "close"}, events)
	})
}

func TestCloseWaitsForWhoeverInheritedTheOutput(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		p := uvtest.Must(child.Spawn(rt, play("leave"), child.Options{Stdio: []uv.Stdio{{}, uv.StdioOutput(), {}, uv.StdioInput()}}))
		assert.Nil(t, p.Stdin())
		assert.Nil(t, p.Stderr())
		assert.Nil(t, p.Pipe(4))
		var output string
		p.Stdout().OnData(func(p []byte) { output += string(p) })
		assert.True(t, await(exited(rt, p)).Success())
		p.Pipe(3).WriteString("late")
		p.Pipe(3).End()
		await(p.Wait())
		assert.Equal(t, "late", output)
	})
}

func TestArgumentsStayText(t *testing.T) {
	args := []string{"a b", `"; echo $HOME %PATH% & *`, "", `\`, "日本語\n"}
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		output := await(child.Run(rt, append(play("args"), args...), child.RunOptions{}))
		assert.Equal(t, fmt.Sprintf("%q", args), string(output.Stdout))
	})
}

func TestEnvAndDir(t *testing.T) {
	dir := filepath.Join(uvtest.TempDir(t), "a földer")
	require.NoError(t, os.Mkdir(dir, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "here"), []byte("found"), 0o600))
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		options := child.Options{Dir: dir, Env: append(os.Environ(), "WORD=first", "WORD=last")}
		assert.Equal(t, "last found", string(await(child.Run(rt, play("where"), child.RunOptions{Options: options})).Stdout))
	})
}

func TestShell(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		output := await(child.Run(rt, []string{`echo one&& echo two`}, child.RunOptions{Options: child.Options{Shell: true}}))
		assert.Equal(t, []string{"one", "two"}, strings.Fields(string(output.Stdout)))
	})
}

func TestFailuresToStart(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		for _, c := range []struct {
			args    []string
			options child.Options
			code    error
			text    string
		}{
			{nil, child.Options{}, uv.EINVAL, "no program"},
			{[]string{"no such program"}, child.Options{}, fs.ErrNotExist, "no such program"},
			{[]string{"echo a && echo b"}, child.Options{}, fs.ErrNotExist, "echo a"},
			{play("cat"), child.Options{Dir: "nowhere"}, fs.ErrNotExist, "nowhere"},
			{play("a\x00"), child.Options{}, uv.EINVAL, "zero byte"},
			{[]string{"echo", "a"}, child.Options{Shell: true}, uv.EINVAL, "one command line"},
		} {
			_, err := child.Spawn(rt, c.args, c.options)
			assert.ErrorIs(t, err, c.code)
			assert.ErrorContains(t, err, c.text)
			assert.ErrorIs(t, nodetrace.Reason(child.Run(rt, c.args, child.RunOptions{Options: c.options})), c.code)
		}
	})
}

func TestTheContextKills(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		ctx, cancel := context.WithCancel(rt.Context())
		var polite, stubborn *child.Process
		rt.RunWith(ctx, func() {
			polite = spawn(rt, "wait")
			stubborn = uvtest.Must(child.Spawn(rt, play("wait", "stubbornly"), child.Options{KillSignal: os.Kill}))
		})
		await(polite.Stdout().Read(0))
		await(stubborn.Stdout().Read(0))
		cancel()
		assert.Equal(t, syscall.SIGTERM, await(polite.Wait()).Signal)
		assert.Equal(t, os.Kill, await(stubborn.Wait()).Signal)
		rt.RunWith(ctx, func() {
			_, err := child.Spawn(rt, play("cat"), child.Options{})
			assert.ErrorIs(t, err, context.Canceled)
		})
	})
}

func TestTheRuntimesEndKillsOnlyByItsContext(t *testing.T) {
	for _, cancelled := range []bool{false, true} {
		childIn, input, err := os.Pipe()
		require.NoError(t, err)
		output, childOut, err := os.Pipe()
		require.NoError(t, err)
		ctx, cancel := context.WithCancel(t.Context())
		err = nodeish.Run(ctx, func(rt *nodeish.Runtime) {
			options := child.Options{Stdio: []uv.Stdio{uv.StdioFrom(childIn), uv.StdioFrom(childOut)}, Detached: true, KillSignal: os.Kill}
			uvtest.Must(child.Spawn(rt, play("head"), options)).Unref()
			if cancelled {
				cancel()
			}
		})
		cancel()
		assert.Equal(t, cancelled, errors.Is(err, context.Canceled))
		childOut.Close()
		want := ""
		if !cancelled { // a child that was killed ends its output with its input open
			want = "alive"
			fmt.Fprint(input, want)
		}
		assert.Equal(t, want, string(uvtest.Must(io.ReadAll(output))))
		for _, f := range []*os.File{childIn, input, output} {
			f.Close()
		}
	}
}

func TestRunCollects(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		input := bytes.Repeat([]byte("0123456789abcdef"), child.DefaultMaxOutput/16)
		assert.True(t, bytes.Equal(input, await(child.Run(rt, play("cat"), child.RunOptions{Input: input})).Stdout))
		assert.Empty(t, await(child.Run(rt, play("cat"), child.RunOptions{})).Stdout)
		unread := await(child.Run(rt, play("exit", "0"), child.RunOptions{Input: input}))
		assert.Equal(t, child.Output{Stdout: []byte("out"), Stderr: []byte("err")}, unread)

		failure, ok := errors.AsType[*child.RunError](nodetrace.Reason(child.Run(rt, play("exit", "7"), child.RunOptions{})))
		if assert.True(t, ok) {
			assert.Equal(t, &child.RunError{Program: play()[0], Status: uv.ExitStatus{Code: 7}, Output: unread}, failure)
			assert.ErrorContains(t, failure, `exit status 7: "err"`)
		}
	})
}

func TestRunLimitsEachOutput(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		for _, name := range []string{"stdout", "stderr"} {
			for _, size := range []string{"1001", "20000000"} {
				err := nodetrace.Reason(child.Run(rt, play("write", name, size), child.RunOptions{MaxOutput: 1000}))
				assert.ErrorIs(t, err, stream.ErrTooLarge)
				assert.ErrorContains(t, err, name+" has more than 1000 bytes")
				if failure, ok := errors.AsType[*child.RunError](err); assert.True(t, ok) {
					assert.Equal(t, 1000, len(failure.Stdout)+len(failure.Stderr))
				}
			}
		}
	})
}

func TestRunTimesOut(t *testing.T) {
	endless, writer, err := os.Pipe()
	require.NoError(t, err)
	defer endless.Close()
	defer writer.Close()
	nodetrace.Async(t, func(rt *nodeish.Runtime) { // which returns only once the child is dead
		options := child.Options{Stdio: []uv.Stdio{uv.StdioFrom(endless), uv.StdioOutput()}}
		assert.ErrorIs(t, nodetrace.Reason(nodeish.Timeout(rt, 10*time.Millisecond, func() (child.Output, error) {
			return child.Run(rt, play("wait"), child.RunOptions{Options: options}).Await()
		})), context.DeadlineExceeded)
	})
}

func TestUseAfterTheRuntimeHasEnded(t *testing.T) {
	var p *child.Process
	var ended *nodeish.Runtime
	require.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		ended, p = rt, spawn(rt, "cat")
		p.Unref()
	}))
	assert.ErrorIs(t, p.Kill(nil), uv.ErrClosed)
	_, err := child.Spawn(ended, play("cat"), child.Options{})
	assert.ErrorIs(t, err, uv.ErrClosed)
	assert.NotPanics(t, func() {
		p.Ref()
		p.Wait()
		p.OnClose(func(uv.ExitStatus) {})()
		child.Run(ended, play("cat"), child.RunOptions{})
	})
}
