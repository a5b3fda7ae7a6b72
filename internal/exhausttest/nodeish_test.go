//go:build unix

package exhausttest

import (
	"os"
	"path/filepath"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/child"
	"github.com/uvgo-dev/uvgo/nodeish/cluster"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

var nodeishOperations = map[string]operation{
	"nodeish.Run": unprepared(func(s *scene) error {
		return onGoroutine(func() error { return nodeish.Run(s.t.Context(), func(rt *nodeish.Runtime) { rt.Sleep(1) }) })
	}),

	"nodefs.Open": unprepared(func(s *scene) error {
		return closedFile(nodefs.Open(s.rt, s.file, os.O_RDONLY, 0).Await())
	}),
	"nodefs.Adopt": func(s *scene) func() error {
		file := keep(s, uvtest.Must(os.Open(s.file)))
		return func() error { return closedFile(nodefs.Adopt(s.rt, file)) }
	},
	"nodefs.ReadFile":   promised(func(s *scene) *nodeish.Promise[[]byte] { return nodefs.ReadFile(s.rt, s.file) }),
	"nodefs.ReadDir":    promised(func(s *scene) *nodeish.Promise[[]os.DirEntry] { return nodefs.ReadDir(s.rt, s.dir) }),
	"nodefs.WriteFile":  promised(func(s *scene) *void { return nodefs.WriteFile(s.rt, s.file, []byte("x"), 0o600) }),
	"nodefs.AppendFile": promised(func(s *scene) *void { return nodefs.AppendFile(s.rt, s.file, []byte("x"), 0o600) }),
	"nodefs.CopyFile":   promised(func(s *scene) *void { return nodefs.CopyFile(s.rt, s.file, s.file+" copy", 0) }),
	"nodefs.RemoveAll": promised(func(s *scene) *void {
		assert.NoError(s.t, os.MkdirAll(filepath.Join(s.dir, "a", "b", "c"), 0o700))
		return nodefs.RemoveAll(s.rt, filepath.Join(s.dir, "a"))
	}),
	"nodefs.NewReadStream": unprepared(func(s *scene) error {
		r := nodefs.NewReadStream(s.rt, s.file, nodefs.ReadOptions{})
		defer r.Destroy(nil)
		return failure(r.Read(0).Await())
	}),
	"nodefs.NewWriteStream": unprepared(func(s *scene) error {
		w := nodefs.NewWriteStream(s.rt, s.file, nodefs.WriteOptions{})
		return s.await(func(done func(error)) error {
			w.OnError(done)
			w.OnClose(func() { done(nil) })
			w.End()
			return nil
		})
	}),
	"nodefs.Watch":     watching(nodefs.Watch),
	"nodefs.WatchTree": watching(nodefs.WatchTree),

	"nodenet.Lookup": unprepared(func(s *scene) error { return failure(nodenet.Lookup(s.rt, "localhost").Await()) }),
	"nodenet.Connect": unprepared(func(s *scene) error {
		return destroyed(nodenet.Connect(s.rt, s.server.String(), nodenet.ConnectOptions{}))
	}),
	"nodenet.Connect by name": unprepared(func(s *scene) error {
		return destroyed(nodenet.Connect(s.rt, s.serverAt("localhost"), nodenet.ConnectOptions{}))
	}),
	"nodenet.ConnectPipe": unprepared(func(s *scene) error {
		return destroyed(nodenet.ConnectPipe(s.rt, s.pipeServer, nodenet.ConnectOptions{}))
	}),
	"nodenet.Server.Listen": unprepared(func(s *scene) error {
		server := nodenet.NewServer(s.rt, nodenet.ServerOptions{}, nil)
		defer server.Close()
		return failure(server.Listen("localhost:0").Await())
	}),
	"nodenet.Server.ListenPipe": unprepared(func(s *scene) error {
		server := nodenet.NewServer(s.rt, nodenet.ServerOptions{}, nil)
		defer server.Close()
		return failure(server.ListenPipe(filepath.Join(s.dir, "pipe")).Await())
	}),
	"nodenet.BindUDP": unprepared(func(s *scene) error {
		socket, err := nodenet.BindUDP(s.rt, uvtest.AnyPort.String()).Await()
		if err == nil {
			socket.Close()
		}
		return err
	}),

	"nodehttp.Server.Listen": unprepared(func(s *scene) error {
		server := nodehttp.NewServer(s.rt, nodehttp.ServerOptions{}, greet)
		defer server.Close()
		return failure(server.Listen(uvtest.AnyPort.String()).Await())
	}),
	"nodehttp.Client.Get": unprepared(func(s *scene) error {
		client := nodehttp.NewClient(s.rt, nodehttp.ClientOptions{})
		defer client.Close()
		res, err := client.Get("http://" + s.serverAt("localhost")).Await()
		if err == nil {
			res.Body().Destroy(nil)
		}
		return err
	}),

	"child.Run": promised(func(s *scene) *nodeish.Promise[child.Output] {
		return child.Run(s.rt, []string{"true"}, child.RunOptions{})
	}),
	"child.Spawn": unprepared(func(s *scene) error {
		return waited(child.Spawn(s.rt, []string{"true"}, child.Options{Stdio: child.Inherit()}))
	}),
	"child.Fork": unprepared(func(s *scene) error {
		uvtest.SkipOnQEMU(s.t, "the program cannot start itself")
		process, _, err := child.Fork[int, int](s.rt, idleRole, nil, child.Options{})
		return waited(process, err)
	}),

	"cluster.Run":                clustering(cluster.Options{}),
	"cluster.Run with a loop":    clustering(cluster.Options{Workers: 1, InProcess: true}),
	"cluster.Run with a process": clustering(cluster.Options{Workers: 1}),
}

type void = nodeish.Promise[nodeish.Void]

func promised[T any](start func(*scene) *nodeish.Promise[T]) operation {
	return unprepared(func(s *scene) error { return failure(start(s).Await()) })
}

func watching(watch func(*nodeish.Runtime, string) (*nodefs.Watcher, error)) operation {
	return func(s *scene) func() error {
		s.needLinux()
		s.sweepsOnce = true
		return func() error {
			watcher, err := watch(s.rt, s.dir)
			if err == nil {
				watcher.Close()
			}
			return err
		}
	}
}

// clustering runs a cluster until it listens. TestMain serves as a worker process.
func clustering(options cluster.Options) operation {
	options.Primary = func(p *cluster.Primary) { p.OnListening(func(string) { p.Stop() }) }
	return unprepared(func(s *scene) error {
		if options.Workers > 0 && !options.InProcess {
			uvtest.SkipOnQEMU(s.t, "the program cannot start itself")
		}
		s.t.Setenv(workerVariable, "1")
		return onGoroutine(func() error { return cluster.Run(s.t.Context(), options, listenInWorker) })
	})
}

func listenInWorker(rt *nodeish.Runtime) {
	nodenet.NewServer(rt, nodenet.ServerOptions{}, nil).Listen(uvtest.AnyPort.String())
}

func greet(_ *nodehttp.Request, res *nodehttp.Response) { check(res.SendString("hello")) }

func closedFile(f *nodefs.File, err error) error {
	if err != nil {
		return err
	}
	return failure(f.Close().Await())
}

func destroyed(connecting *nodeish.Promise[*nodenet.Socket]) error {
	socket, err := connecting.Await()
	if err == nil {
		socket.Destroy(nil)
	}
	return err
}

func waited(process *child.Process, err error) error {
	if err != nil {
		return err
	}
	return failure(process.Wait().Await())
}
