package cluster_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/cluster"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
)

// planVariable names a file that says what a worker does. Each reads it as it starts,
// so a test can change it for the next, as a deployment would.
const planVariable = "UVGO_TEST_PLAN"

// adjustProgram lets the tests of one system change what TestMain runs.
var adjustProgram = func(*cluster.Options) {}

// TestMain is the program of the worker processes, and of a primary that is to be killed.
func TestMain(m *testing.M) {
	if os.Getenv(planVariable) == "" {
		// Under the race detector each worker would otherwise take a second to exit.
		if err := os.Setenv("GORACE", strings.TrimSpace(os.Getenv("GORACE")+" atexit_sleep_ms=0")); err != nil {
			log.Fatal(err)
		}
		m.Run()
		return
	}
	options := cluster.Options{Workers: 2, Primary: func(p *cluster.Primary) {
		p.OnListening(func(address string) { fmt.Println(address) })
	}}
	adjustProgram(&options)
	if err := cluster.Run(context.Background(), options, followPlan); err != nil {
		os.Exit(3)
	}
}

func followPlan(rt *nodeish.Runtime) {
	id := strconv.Itoa(cluster.WorkerID(rt))
	handler := func(req *nodehttp.Request, res *nodehttp.Response) {
		_ = res.SetHeader("Worker", id) // the client checks the outcome
		switch req.Target {
		case "/crash":
			rt.NextTick(func() { panic("crash") })
		case "/until-stop":
			res.FlushHeaders()
			cluster.OnStop(rt, func() { _ = res.SendString("stopped") })
		case "/for-ever":
			res.FlushHeaders()
		case "/stick":
			res.FlushHeaders()
			rt.SetImmediate(func() {
				time.Sleep(30 * time.Second)
				fmt.Println("nothing ended the stuck worker")
			})
		default:
			_ = res.SendString(id)
		}
	}
	for step := range strings.Lines(string(uvtest.Must(os.ReadFile(os.Getenv(planVariable))))) {
		verb, address, _ := strings.Cut(strings.TrimSpace(step), " ")
		var options nodehttp.ServerOptions
		options.Net.Exclusive = verb == "exclusive"
		server := nodehttp.NewServer(rt, options, handler)
		switch verb {
		case "listen", "exclusive":
			server.Listen(address)
		case "pipe":
			server.ListenPipe(address)
		case "listen-and-close":
			server.Listen(address).OnSettled(func(nodeish.Void, error) { server.Close() })
		case "idle":
			cluster.OnStop(rt, rt.SetInterval(time.Hour, func() {}).Clear)
		case "fail":
			if address == "" || address == id {
				rt.Exit(3)
				return
			}
		}
	}
}

const serve = "listen 127.0.0.1:0"

type exit struct {
	id  int
	err error
}

// A rig is a cluster whose primary runs on another goroutine.
type rig struct {
	*testing.T
	primary   *cluster.Primary
	cancel    func()
	addresses chan string
	started   chan time.Time
	exits     chan exit
	errors    chan error
	done      chan struct{}
	err       error // Run's, once done is closed
	url       string
}

// inBothForms runs test with worker processes and with loops.
func inBothForms(t *testing.T, test func(t *testing.T, options cluster.Options)) {
	t.Run("processes", func(t *testing.T) {
		uvtest.SkipOnQEMU(t, "a program cannot start itself without the emulator")
		test(t, cluster.Options{Workers: 2})
	})
	t.Run("loops", func(t *testing.T) { test(t, cluster.Options{Workers: 2, InProcess: true}) })
}

func setPlan(t *testing.T, steps ...string) {
	if os.Getenv(planVariable) == "" {
		t.Setenv(planVariable, filepath.Join(uvtest.TempDir(t), "plan"))
	}
	require.NoError(t, os.WriteFile(os.Getenv(planVariable), []byte(strings.Join(steps, "\n")), 0o600))
}

func launch(t *testing.T, options cluster.Options, plan ...string) *rig {
	setPlan(t, plan...)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	r := &rig{
		T: t, cancel: cancel, done: make(chan struct{}), addresses: make(chan string, 99),
		started: make(chan time.Time, 99), exits: make(chan exit, 99), errors: make(chan error, 99),
	}
	ready := make(chan struct{})
	options.NoSignals = true
	options.Primary = func(p *cluster.Primary) {
		r.primary = p
		p.OnListening(func(address string) { r.addresses <- address })
		p.OnStart(func(*cluster.Worker) { r.started <- time.Now() })
		p.OnExit(func(w *cluster.Worker, err error) { r.exits <- exit{w.ID(), err} })
		p.OnError(func(err error) { r.errors <- err })
		p.Runtime().OnExit(func(int) {
			if ctx.Err() == nil && (options.Workers > 0 || options.StopTimeout == 0) { // or it was cut short
				assert.Empty(t, stillOpen(p.Runtime()), "left open")
			}
		})
		close(ready)
	}
	go func() {
		defer close(r.done)
		r.err = cluster.Run(ctx, options, followPlan)
	}()
	t.Cleanup(func() {
		cancel()
		<-r.done
	})
	<-ready
	return r
}

func stillOpen(rt *nodeish.Runtime) []uvtest.Resource {
	return slices.DeleteFunc(uvtest.Resources(rt.Loop()), func(r uvtest.Resource) bool { return r.Dismissed })
}

// start returns once every worker serves.
func start(t *testing.T, options cluster.Options) *rig {
	r := launch(t, options, serve)
	r.url = "http://" + next(r, r.addresses)
	return r
}

func next[T any](r *rig, events chan T) T {
	r.Helper()
	select {
	case event := <-events:
		return event
	case <-r.done:
		require.NotEmpty(r, events, "Run has returned %v", r.err)
		return <-events
	}
}

// do runs f as an async function of the primary.
func (r *rig) do(f func(p *cluster.Primary) error) error {
	_, err := nodeish.Call(context.Background(), r.primary.Runtime(), func() (nodeish.Void, error) { return nodeish.Void{}, f(r.primary) })
	return err
}

func (r *rig) each(f func(*cluster.Worker)) {
	require.NoError(r, r.do(func(p *cluster.Primary) error {
		for _, w := range p.Workers() {
			f(w)
		}
		return nil
	}))
}

func (r *rig) restart() error {
	return r.do(func(p *cluster.Primary) error { return nodetrace.Reason(p.Restart()) })
}

func (r *rig) wait() error {
	<-r.done
	return r.err
}

func (r *rig) stop() error {
	require.NoError(r, r.primary.Runtime().Post(r.primary.Stop))
	return r.wait()
}

var fresh = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

func text(response *http.Response, err error) (string, error) {
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

// count makes n connections in a row, and counts them by the worker that answered.
func count(t require.TestingT, client *http.Client, url string, n int) map[string]int {
	counts := map[string]int{}
	for range n {
		id, err := text(client.Get(url))
		require.NoError(t, err)
		counts[id]++
	}
	return counts
}
