package cluster_test

import (
	"bytes"
	"context"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/child"
	"github.com/uvgo-dev/uvgo/nodeish/cluster"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/uv"
)

// stopAtOnce runs a cluster that stops as soon as it listens.
func stopAtOnce(t *testing.T, options cluster.Options, primary, worker func(*nodeish.Runtime)) error {
	options.InProcess, options.NoSignals = true, true
	options.Primary = func(p *cluster.Primary) {
		p.OnListening(func(string) { p.Stop() })
		primary(p.Runtime())
	}
	return cluster.Run(t.Context(), options, func(rt *nodeish.Runtime) {
		nodenet.NewServer(rt, nodenet.ServerOptions{}, nil).Listen("127.0.0.1:0")
		worker(rt)
	})
}

func nothing(*nodeish.Runtime) {}

// lastWorks each leave "done" in the file at path.
var lastWorks = map[string]func(rt *nodeish.Runtime, path string){
	"a chain of writes": func(rt *nodeish.Runtime, path string) {
		nodeish.Spawn(rt, func() error {
			for _, letter := range []byte("done") {
				uvtest.Must(nodefs.AppendFile(rt, path, []byte{letter}, 0o600).Await())
			}
			return nil
		})
	},
	"a stream": func(rt *nodeish.Runtime, path string) {
		out := nodefs.NewWriteStream(rt, path, nodefs.WriteOptions{Sync: true})
		out.WriteString("do")
		out.WriteString("ne")
		out.End()
	},
	"a function": func(rt *nodeish.Runtime, path string) {
		nodeish.Go(rt, func(ctx context.Context) (nodeish.Void, error) {
			time.Sleep(20 * time.Millisecond) // it is slow
			return nodeish.Void{}, ctx.Err()
		}).OnSettled(func(_ nodeish.Void, err error) {
			if rt.ReportUncaught(err) {
				nodefs.WriteFile(rt, path, []byte("done"), 0o600)
			}
		})
	},
	"a child": func(rt *nodeish.Runtime, path string) {
		child.Run(rt, []string{"echo done"}, child.RunOptions{Options: child.Options{Shell: true}}).OnSettled(func(output child.Output, err error) {
			if rt.ReportUncaught(err) {
				nodefs.WriteFile(rt, path, bytes.TrimSpace(output.Stdout), 0o600)
			}
		})
	},
}

func TestStopLetsTheLastWorkFinish(t *testing.T) {
	for name, work := range lastWorks {
		for _, place := range []string{"the primary", "a worker", "no workers"} {
			t.Run(name+" on "+place, func(t *testing.T) {
				path := filepath.Join(uvtest.TempDir(t), "file")
				last := func(rt *nodeish.Runtime) { cluster.OnStop(rt, func() { work(rt, path) }) }
				switch place {
				case "the primary":
					require.NoError(t, stopAtOnce(t, cluster.Options{Workers: 1}, last, nothing))
				case "a worker":
					require.NoError(t, stopAtOnce(t, cluster.Options{Workers: 1}, nothing, last))
				default:
					require.NoError(t, stopAtOnce(t, cluster.Options{}, last, nothing))
				}
				assert.Equal(t, "done", string(uvtest.Must(os.ReadFile(path))))
			})
		}
	}
}

func TestStopWaitsForWritesButNotForWhatIdles(t *testing.T) {
	const size = 16 << 20
	peer := uvtest.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer peer.Close()
	received := make(chan int64)
	go func() {
		conn := uvtest.Must(peer.Accept())
		defer conn.Close()
		received <- uvtest.Must(io.Copy(io.Discard, conn))
	}()
	dir := uvtest.TempDir(t)
	require.NoError(t, stopAtOnce(t, cluster.Options{Workers: 1}, func(rt *nodeish.Runtime) {
		rt.SetInterval(time.Millisecond, func() {})
		rt.SetTimeout(time.Hour, func() {})
		uvtest.Must(nodefs.Watch(rt, dir))
		nodenet.NewServer(rt, nodenet.ServerOptions{}, nil).Listen("127.0.0.1:0")
		cluster.OnStop(rt, func() {
			nodenet.Connect(rt, peer.Addr().String(), nodenet.ConnectOptions{}).OnSettled(func(socket *nodenet.Socket, err error) {
				uvtest.Must(socket, err).Write(make([]byte, size))
			})
		})
	}, nothing))
	assert.EqualValues(t, size, <-received)
}

func TestRunReportsThePrimarysUnfinishedWork(t *testing.T) {
	err := stopAtOnce(t, cluster.Options{Workers: 1, StopTimeout: 200 * time.Millisecond}, func(rt *nodeish.Runtime) {
		nodeish.Go(rt, func(ctx context.Context) (struct{}, error) { return <-ctx.Done(), nil })
	}, nothing)
	assert.ErrorIs(t, err, os.ErrDeadlineExceeded)
	assert.ErrorContains(t, err, `the primary left work unfinished (1, such as ["hold"])`)
}

// stopBehindACrowd stops a cluster once it has accepted clients for its one worker,
// which is busy until then. It returns how many were answered.
func stopBehindACrowd(t testing.TB, clients int, kill bool) (answered int, err error) {
	busy := make(chan struct{})
	var crowd []net.Conn
	options := cluster.Options{Workers: 1, InProcess: true, NoSignals: true, Primary: func(p *cluster.Primary) {
		rt := p.Runtime()
		p.OnListening(func(address string) {
			nodeish.Spawn(rt, func() error {
				defer close(busy)
				accepted := func() int {
					return len(slices.DeleteFunc(stillOpen(rt), func(r uvtest.Resource) bool { return r.Kind != "tcp" })) - 1
				}
				uvtest.Must(nodeish.Go(rt, func(context.Context) (nodeish.Void, error) {
					for range clients {
						crowd = append(crowd, uvtest.Must(net.Dial("tcp", address)))
					}
					return nodeish.Void{}, nil
				}).Await())
				for accepted() < clients {
					require.NoError(t, nodetrace.Reason(rt.Sleep(0)))
				}
				if p.Stop(); kill {
					p.Workers()[0].Kill()
				}
				return nil
			})
		})
	}}
	err = cluster.Run(t.Context(), options, func(rt *nodeish.Runtime) {
		nodenet.NewServer(rt, nodenet.ServerOptions{}, func(socket *nodenet.Socket) {
			socket.WriteString("x")
			socket.Flush().OnSettled(func(nodeish.Void, error) { socket.Destroy(nil) })
		}).Listen("127.0.0.1:0").OnSettled(func(nodeish.Void, error) { <-busy })
	})
	for _, conn := range crowd {
		n, _ := conn.Read(make([]byte, 1)) // the count tells
		answered += n
		conn.Close()
	}
	return answered, err
}

func TestStopHandsOutWaitingConnections(t *testing.T) {
	answered, err := stopBehindACrowd(t, 40, false)
	assert.NoError(t, err)
	assert.Equal(t, 40, answered)
}

func TestRunReportsConnectionsThatFoundNoWorker(t *testing.T) {
	answered, err := stopBehindACrowd(t, 40, true)
	assert.Zero(t, answered)
	assert.ErrorIs(t, err, uv.ECONNABORTED)
	assert.ErrorContains(t, err, "closed 40")
}
