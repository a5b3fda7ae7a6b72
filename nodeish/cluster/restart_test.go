package cluster_test

import (
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/cluster"
)

func TestARestartUnderLoadFailsNoRequest(t *testing.T) {
	restarts := 3
	if uvtest.Full() {
		restarts = 30
	}
	inBothForms(t, func(t *testing.T, options cluster.Options) {
		r := start(t, options)
		var over atomic.Bool
		var requests atomic.Int64
		var clients, warm sync.WaitGroup
		for i := range 6 {
			client := fresh
			if i%2 == 0 {
				client = &http.Client{Transport: &http.Transport{}}
			}
			warm.Add(1)
			clients.Go(func() {
				defer client.CloseIdleConnections()
				warmed := sync.OnceFunc(warm.Done)
				defer warmed()
				for n := 0; n < 200_000 && !over.Load(); n++ {
					// net/http hides some failures by sending a request again, but not this one.
					_, err := text(client.Post(r.url, "", io.NopCloser(strings.NewReader("body"))))
					if !assert.NoError(t, err) {
						return
					}
					requests.Add(1)
					warmed()
				}
			})
		}
		warm.Wait()
		before := requests.Load()
		for range restarts {
			assert.NoError(t, r.restart())
		}
		during := requests.Load() - before
		over.Store(true)
		clients.Wait()
		t.Log(during, "requests during", restarts, "restarts")
		assert.Positive(t, during)

		last := 2 * (restarts + 1)
		assert.Equal(t, map[string]int{strconv.Itoa(last - 1): 2, strconv.Itoa(last): 2}, count(t, fresh, r.url, 4))
		assert.NoError(t, r.stop())
		assert.Empty(t, r.errors)
	})
}

func TestAFailedRestartKeepsTheOldWorkers(t *testing.T) {
	inBothForms(t, func(t *testing.T, options cluster.Options) {
		options.StartTimeout = 150 * time.Millisecond
		r := start(t, options)
		for _, plan := range []string{"fail", "", "idle", "listen 127.0.0.1:00"} { // the last counts as another address
			setPlan(t, plan)
			err := r.restart()
			assert.ErrorContains(t, err, "restart given up: cluster: worker", plan)
			if plan != "fail" && plan != "" {
				assert.ErrorIs(t, err, os.ErrDeadlineExceeded)
			}
			assert.Greater(t, next(r, r.exits).id, 2)
			assert.NoError(t, r.do(func(p *cluster.Primary) error {
				listeners := slices.DeleteFunc(stillOpen(p.Runtime()), func(r uvtest.Resource) bool { return r.Kind != "tcp" })
				assert.Len(t, listeners, 1, "a successor's address is still open")
				return nil
			}))
		}
		assert.Equal(t, map[string]int{"1": 2, "2": 2}, count(t, fresh, r.url, 4))
		assert.NoError(t, r.stop())
	})
}

func TestRestartsFollowOneAnother(t *testing.T) {
	inBothForms(t, func(t *testing.T, options cluster.Options) {
		options.Workers = 1
		r := start(t, options)
		require.NoError(t, r.do(func(p *cluster.Primary) error {
			again := sync.OnceValue(p.Restart)
			p.OnStart(func(*cluster.Worker) { again() })
			uvtest.Must(p.Restart().Await())
			return nodetrace.Reason(again())
		}))
		assert.Equal(t, map[string]int{"3": 1}, count(t, fresh, r.url, 1))

		assert.ErrorIs(t, r.do(func(p *cluster.Primary) error {
			p.OnStart(func(*cluster.Worker) { p.Stop() })
			return nodetrace.Reason(nodeish.All(p.Runtime(), p.Restart(), p.Restart()))
		}), cluster.ErrStopped)
		assert.NoError(t, r.wait())
	})
}
