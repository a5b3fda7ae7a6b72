//go:build unix

package exhausttest

import (
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// An operation does its preparation while there is room, and returns the part that
// takes descriptors. That runs in an async function, and closes what it opens.
type operation func(*scene) (attempt func() error)

// unprepared is an operation that needs no preparation.
func unprepared(attempt func(*scene) error) operation {
	return func(s *scene) func() error { return func() error { return attempt(s) } }
}

// A scene is what the operations work on.
type scene struct {
	t    *testing.T
	rt   *nodeish.Runtime
	loop *uv.Loop
	dir  string
	file string // in dir
	// The servers are in the parent process, where accepting needs none of our descriptors.
	server     netip.AddrPort
	pipeServer string

	closeAtEnd []func() error
	sweepsOnce bool // the operation takes a descriptor only until it first succeeds
}

func (s *scene) serverAt(host string) string {
	return net.JoinHostPort(host, strconv.Itoa(int(s.server.Port())))
}

const (
	serverVariable     = "UVGO_TEST_SERVER"
	pipeServerVariable = "UVGO_TEST_PIPE_SERVER"
)

func startServers(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	t.Setenv(serverVariable, server.Listener.Addr().String())

	pipeServer := uvtest.Must(net.Listen("unix", filepath.Join(uvtest.TempDir(t), "server")))
	t.Cleanup(func() { assert.NoError(t, pipeServer.Close()) })
	t.Setenv(pipeServerVariable, pipeServer.Addr().String())
}

// Each operation has a process of its own, so that it is the first to need whatever
// Go, libuv or the C library opens late.
func TestEveryOperationNamesTheShortageAndWorksOnceThereIsRoom(t *testing.T) {
	if os.Getenv(serverVariable) == "" {
		startServers(t)
	}
	operations := maps.Clone(uvOperations)
	maps.Copy(operations, nodeishOperations)
	for _, name := range slices.Sorted(maps.Keys(operations)) {
		t.Run(name, func(t *testing.T) {
			uvtest.Isolate(t, func() {
				inScene(t, func(s *scene) {
					attempt := operations[name](s)
					free := s.sweep(attempt)
					// The first sweep may have opened what stays for good.
					if !s.sweepsOnce {
						assert.Equal(t, free, s.sweep(attempt), "descriptors were leaked")
					}
				})
			})
		})
	}
}

func inScene(t *testing.T, f func(*scene)) {
	s := &scene{t: t, dir: uvtest.TempDir(t), pipeServer: os.Getenv(pipeServerVariable)}
	s.server = netip.MustParseAddrPort(os.Getenv(serverVariable))
	s.file = filepath.Join(s.dir, "file")
	require.NoError(t, os.WriteFile(s.file, []byte("text"), 0o600))
	finished := false
	require.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		s.rt, s.loop = rt, rt.Loop()
		nodeish.Spawn(rt, func() error {
			f(s)
			finished = true
			return nil
		})
	}))
	for _, end := range s.closeAtEnd {
		assert.NoError(t, end())
	}
	assert.True(t, finished, "the loop ended while the test was waiting")
}

// sweep makes the attempt with no free descriptor, and then with one more each time
// until it succeeds. It returns how many are free afterwards.
func (s *scene) sweep(attempt func() error) (free int) {
	hoard := uvtest.Must(uvtest.NewHoard())
	for released := 0; ; released++ {
		err := attempt()
		if err == nil {
			assert.Positive(s.t, released, "it took no descriptor, or hid the failure")
			break
		}
		if !assertShortage(s.t, err) || !assert.True(s.t, hoard.Release(1), "it never succeeded") {
			break
		}
		s.awaitCloses()
	}
	hoard.ReleaseAll()
	s.awaitCloses()
	for hoard = uvtest.Must(uvtest.NewHoard()); hoard.Release(1); {
		free++
	}
	return free
}

// awaitCloses lets the loop run until nothing is in progress on it.
func (s *scene) awaitCloses() {
	for len(s.rt.ActiveResources()) > 0 {
		uvtest.Must(s.rt.Sleep(0).Await())
	}
}

func assertShortage(t *testing.T, err error) bool {
	t.Helper()
	return assert.ErrorIs(t, err, syscall.EMFILE) && assert.ErrorContains(t, err, "EMFILE")
}

func failure[T any](_ T, err error) error { return err }

// await waits for a call that takes a completion callback.
func (s *scene) await(start func(done func(error)) error) error {
	p, resolve, _ := nodeish.NewPromise[error](s.rt)
	if err := start(resolve); err != nil {
		return err
	}
	return uvtest.Must(p.Await())
}

// closed closes a handle that was made, and returns the error otherwise.
func closed[H uv.Handle](h H, err error) error {
	if err == nil {
		h.Close(nil)
	}
	return err
}

// using calls f with a new handle, and closes that.
func using[H uv.Handle](s *scene, create func(*uv.Loop) (H, error), f func(H) error) error {
	h, err := create(s.loop)
	if err != nil {
		return err
	}
	defer h.Close(nil)
	return f(h)
}
