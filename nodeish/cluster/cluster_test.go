package cluster_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/cluster"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestConnectionsSpreadEvenly(t *testing.T) {
	inBothForms(t, func(t *testing.T, options cluster.Options) {
		options.Workers = 3
		r := start(t, options)
		assert.Equal(t, map[string]int{"1": 7, "2": 7, "3": 7}, count(t, fresh, r.url, 21))

		var mu sync.Mutex
		var clients sync.WaitGroup
		counts := map[string]int{}
		for range 4 {
			clients.Go(func() {
				for range 30 {
					id, err := text(fresh.Get(r.url))
					assert.NoError(t, err)
					mu.Lock()
					counts[id]++
					mu.Unlock()
				}
			})
		}
		clients.Wait()
		// A worker whose answers the primary has yet to read can miss a turn.
		assert.InDeltaMapValues(t, map[string]int{"1": 40, "2": 40, "3": 40}, counts, 8)

		pids := map[int]bool{}
		r.each(func(w *cluster.Worker) { pids[w.PID()] = true })
		assert.Equal(t, options.InProcess, pids[os.Getpid()])
		assert.Equal(t, options.InProcess, len(pids) == 1)
		assert.NoError(t, r.stop())
		assert.Empty(t, r.addresses, "announced twice")
	})
}

func TestEachListenGetsItsOwnPort(t *testing.T) {
	inBothForms(t, func(t *testing.T, options cluster.Options) {
		r := launch(t, options, serve, serve, "exclusive 127.0.0.1:0")
		first, second := next(r, r.addresses), next(r, r.addresses)
		assert.NotEqual(t, first, second)
		for _, address := range []string{first, second} {
			assert.Equal(t, map[string]int{"1": 2, "2": 2}, count(t, fresh, "http://"+address, 4))
		}
		assert.NoError(t, r.stop(), "which must close the exclusive servers too")
		assert.Empty(t, r.addresses)
	})
}

func TestWorkersShareAPipe(t *testing.T) {
	inBothForms(t, func(t *testing.T, options cluster.Options) {
		if runtime.GOOS == "windows" {
			assert.ErrorIs(t, launch(t, options, `pipe \\.\pipe\uvgo-cluster`).wait(), uv.ENOTSUP)
			return
		}
		path := filepath.Join(uvtest.TempDir(t), "a b")
		r := launch(t, options, "pipe "+path)
		assert.Equal(t, path, next(r, r.addresses))
		dial := func(context.Context, string, string) (net.Conn, error) { return net.Dial("unix", path) }
		client := &http.Client{Transport: &http.Transport{DisableKeepAlives: true, DialContext: dial}}
		assert.Equal(t, map[string]int{"1": 2, "2": 2}, count(t, client, "http://pipe", 4))
		assert.NoError(t, r.stop())
		assert.NoFileExists(t, path)
	})
}

func TestAWorkersServerIsLikeAnyOther(t *testing.T) {
	type key struct{}
	var announced string
	options := cluster.Options{Workers: 1, InProcess: true, NoSignals: true, Primary: func(p *cluster.Primary) {
		p.OnListening(func(address string) { announced = address })
	}}
	var addr string
	require.NoError(t, cluster.Run(t.Context(), options, func(rt *nodeish.Runtime) {
		nodeish.Spawn(rt, func() error {
			var value any
			server := nodenet.NewServer(rt, nodenet.ServerOptions{}, func(socket *nodenet.Socket) {
				value = rt.Context().Value(key{})
				socket.End()
			})
			defer server.Close()
			_, err := server.Listen("127.0.0.1").Await()
			assert.ErrorContains(t, err, "missing port")
			rt.RunWith(context.WithValue(rt.Context(), key{}, "listener's"), func() { _, err = server.Listen("127.0.0.1:0").Await() })
			assert.NoError(t, err)
			assert.True(t, server.Listening())
			addr = server.Addr().String()
			server.Unref()
			_, err = nodenet.NewServer(rt, nodenet.ServerOptions{}, nil).Listen(addr).Await()
			assert.ErrorIs(t, err, uv.EADDRINUSE)

			_, err = uvtest.Must(nodenet.Connect(rt, addr, nodenet.ConnectOptions{}).Await()).Read(0).Await()
			assert.ErrorIs(t, err, io.EOF)
			assert.Equal(t, "listener's", value)
			return nil
		})
	}))
	assert.Equal(t, addr, announced)
}

func TestWorkersThatFinishAreNotReplaced(t *testing.T) {
	inBothForms(t, func(t *testing.T, options cluster.Options) {
		r := launch(t, options, "listen-and-close 127.0.0.1:0")
		assert.NoError(t, r.wait())
		assert.Len(t, r.started, 2)
	})
}

func TestAFailureToStartEndsTheCluster(t *testing.T) {
	taken := uvtest.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer taken.Close()
	inBothForms(t, func(t *testing.T, options cluster.Options) {
		assert.ErrorContains(t, launch(t, options, "fail").wait(), " 3")
		assert.ErrorIs(t, launch(t, options, serve, "listen "+taken.Addr().String()).wait(), uv.EADDRINUSE)
	})
}

func TestADeadWorkerIsReplacedWithBackoff(t *testing.T) {
	inBothForms(t, func(t *testing.T, options cluster.Options) {
		options.Workers = 1
		r := launch(t, options, "fail 2", serve)
		url := "http://" + next(r, r.addresses)
		next(r, r.started)
		since := time.Now()
		_, err := fresh.Get(url + "/crash")
		require.Error(t, err)
		deaths := []exit{next(r, r.exits)}

		// It arrives while there is no worker, and waits for the first that works.
		assert.Equal(t, map[string]int{"3": 1}, count(t, fresh, url, 1))
		deaths = append(deaths, next(r, r.exits))
		for i, least := range []time.Duration{100 * time.Millisecond, 200 * time.Millisecond} {
			assert.Equal(t, exit{i + 1, next(r, r.errors)}, deaths[i])
			started := next(r, r.started)
			assert.Greater(t, started.Sub(since), least*9/10)
			since = started
		}
		assert.NoError(t, r.stop())
	})
}

func TestAStuckWorkersConnectionsGoToAnother(t *testing.T) {
	uvtest.SkipOnQEMU(t, "a program cannot start itself without the emulator")
	r := start(t, cluster.Options{Workers: 2})
	stuck := uvtest.Must(fresh.Get(r.url + "/stick"))
	defer stuck.Body.Close()
	const clients, trapped = 24, 8
	answers := make(chan error, clients)
	for range clients {
		go func() {
			_, err := text(fresh.Get(r.url))
			answers <- err
		}()
	}
	for range clients - trapped {
		assert.NoError(t, next(r, answers))
	}
	r.each(func(w *cluster.Worker) {
		if strconv.Itoa(w.ID()) == stuck.Header.Get("Worker") {
			w.Kill()
		}
	})
	for range trapped {
		assert.NoError(t, next(r, answers))
	}
	assert.Error(t, next(r, r.exits).err)
	assert.NoError(t, r.stop())
}

func TestStopLetsRequestsFinish(t *testing.T) {
	test := func(t *testing.T, options cluster.Options) {
		r := start(t, options)
		response := uvtest.Must(fresh.Get(r.url + "/until-stop"))
		require.NoError(t, r.primary.Runtime().Post(r.primary.Stop))
		assert.Equal(t, "stopped", uvtest.Must(text(response, nil)))
		assert.NoError(t, r.wait())
		assert.Len(t, r.started, options.Workers)
		_, err := fresh.Get(r.url)
		assert.Error(t, err)
	}
	inBothForms(t, test)
	t.Run("no workers", func(t *testing.T) { test(t, cluster.Options{}) })
}

func TestStopWhileStartingIsNoFailure(t *testing.T) {
	inBothForms(t, func(t *testing.T, options cluster.Options) {
		assert.NoError(t, launch(t, options, serve).stop())
	})
}

func TestAWorkerThatDoesNotStopIsKilled(t *testing.T) {
	test := func(t *testing.T, options cluster.Options) {
		options.StopTimeout = 20 * time.Millisecond
		r := start(t, options)
		response := uvtest.Must(fresh.Get(r.url + "/for-ever"))
		assert.ErrorIs(t, r.stop(), os.ErrDeadlineExceeded)
		_, err := text(response, nil)
		assert.Error(t, err)
	}
	inBothForms(t, test)
	t.Run("no workers", func(t *testing.T) { test(t, cluster.Options{}) })
}

func TestTheContextKillsTheWorkers(t *testing.T) {
	inBothForms(t, func(t *testing.T, options cluster.Options) {
		r := start(t, options)
		response := uvtest.Must(fresh.Get(r.url + "/for-ever"))
		r.cancel()
		assert.ErrorIs(t, r.wait(), context.Canceled)
		_, err := text(response, nil)
		assert.Error(t, err)
		assert.NotPanics(t, r.primary.Stop)
		assert.Empty(t, r.primary.Workers())
	})
}

func TestSIGTERMStopsOneWorker(t *testing.T) {
	uvtest.SkipOnWindows(t, "one process cannot send another a signal")
	uvtest.SkipOnQEMU(t, "a program cannot start itself without the emulator")
	r := start(t, cluster.Options{Workers: 1})
	response := uvtest.Must(fresh.Get(r.url + "/until-stop"))
	r.each(func(w *cluster.Worker) {
		for _, sig := range []os.Signal{os.Interrupt, syscall.SIGHUP, syscall.SIGTERM} { // it ignores the first two
			assert.NoError(t, uvtest.Must(os.FindProcess(w.PID())).Signal(sig))
		}
	})
	assert.Equal(t, "stopped", uvtest.Must(text(response, nil)))
	assert.Equal(t, map[string]int{"2": 1}, count(t, fresh, r.url, 1))
	assert.NoError(t, next(r, r.exits).err)
	assert.NoError(t, r.stop())
}

func TestWorkersEndWhenThePrimaryIsKilled(t *testing.T) {
	uvtest.SkipOnQEMU(t, "a program cannot start itself without the emulator")
	setPlan(t, serve)
	primary := uvtest.Self(t)
	output := bufio.NewReader(uvtest.Must(primary.StdoutPipe()))
	require.NoError(t, primary.Start())
	url := "http://" + strings.TrimSpace(uvtest.Must(output.ReadString('\n')))
	busy, stuck := uvtest.Must(fresh.Get(url+"/for-ever")), uvtest.Must(fresh.Get(url+"/stick"))
	defer busy.Body.Close()
	defer stuck.Body.Close()
	require.NoError(t, primary.Process.Kill())
	// Each worker holds the output open until it ends.
	assert.Empty(t, uvtest.Must(io.ReadAll(output)))
	assert.Error(t, primary.Wait())
}

func TestBadOptions(t *testing.T) {
	main := func(*nodeish.Runtime) { t.Error("main ran") }
	assert.ErrorContains(t, cluster.Run(t.Context(), cluster.Options{}, nil), "nil")
	assert.ErrorContains(t, cluster.Run(t.Context(), cluster.Options{Workers: -1}, main), "not -1")
	assert.ErrorContains(t, cluster.Run(t.Context(), cluster.Options{Workers: cluster.MaxWorkers + 1}, main), "not 1025")
	assert.ErrorContains(t, cluster.Run(t.Context(), cluster.Options{StopTimeout: -1}, main), "negative")
	r := start(t, cluster.Options{})
	assert.ErrorIs(t, r.restart(), errors.ErrUnsupported)
	assert.NoError(t, r.stop())
}
