//go:build unix

package uv_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func shell(script string) uv.ProcessOptions {
	return uv.ProcessOptions{Args: []string{"sh", "-c", script}}
}

func TestLoopsSpawnBesideOSExecAndBusyGoroutines(t *testing.T) {
	uvtest.Isolate(t, func() {
		defer guardStacks(t)()
		deaths := make(chan os.Signal, 1)
		signal.Notify(deaths, syscall.SIGCHLD)
		const children = 25
		var spawners sync.WaitGroup
		for range 2 {
			spawners.Go(func() {
				loop := uvtest.Must(uv.NewLoop())
				var codes []int
				for range children {
					var process *uv.Process
					process = uvtest.Must(uv.Spawn(loop, shell("exit 3"), func(status uv.ExitStatus) {
						codes = append(codes, status.Code)
						process.Close(nil)
					}))
					if process.PID()%3 == 0 {
						check(loop.Run())
					}
				}
				check(loop.Run())
				check(loop.Close())
				assert.Len(t, codes, children)
				assert.Subset(t, []int{3}, codes)
			})
		}
		for range children {
			assert.EqualError(t, exec.Command("sh", "-c", "exit 4").Run(), "exit status 4")
		}
		spawners.Wait()

		<-deaths
		after := make(chan os.Signal, 1)
		signal.Notify(after, syscall.SIGCHLD)
		require.NoError(t, exec.Command("true").Run())
		<-after
	})
}

func TestSpawnFailsWhileSIGCHLDIsIgnored(t *testing.T) {
	uvtest.Isolate(t, func() {
		assert.Equal(t, "before\n", outputOf(t, shell("echo before")))
		signal.Ignore(syscall.SIGCHLD)
		_, err := uv.Spawn(uvtest.NewLoop(t), shell("true"), nil)
		assert.ErrorContains(t, err, "SIGCHLD is ignored")

		deaths := make(chan os.Signal, 1)
		signal.Notify(deaths, syscall.SIGCHLD)
		assert.Equal(t, "after\n", outputOf(t, shell("echo after")))
		<-deaths
	})
}

func TestAnExitCallbackMayCloseChildrenThatExitedWithIt(t *testing.T) {
	loop := uvtest.NewLoop(t)
	var processes []*uv.Process
	calls := 0
	r, w := osPipe(t)
	options := shell("true")
	options.Stdio = []uv.Stdio{{}, uv.StdioFrom(w)}
	for range 5 {
		processes = append(processes, uvtest.Must(uv.Spawn(loop, options, func(uv.ExitStatus) {
			calls++
			for _, p := range processes {
				p.Close(nil)
			}
		})))
	}
	require.NoError(t, w.Close())
	_, err := r.Read(make([]byte, 1)) // the end comes as the last of them exits
	require.Error(t, err)
	require.NoError(t, loop.Run())
	assert.Equal(t, 1, calls)
}

func TestAChildGetsTheFileLimitFromBeforeGoRaisedIt(t *testing.T) {
	if runtime.GOOS != "linux" || os.Getenv("UVGO_EXEC") != "" {
		t.Skip("only Linux is known to raise it so, and an emulator keeps limits of its own")
	}
	if !uvtest.InChild(t) {
		cmd := uvtest.Child(t)
		cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -S -n 512 && exec "$@"`, "sh"}, cmd.Args...)
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return
	}
	var limit syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	require.Greater(t, int(limit.Cur), 512)
	assert.Equal(t, "512\n", string(uvtest.Must(exec.Command("sh", "-c", "ulimit -n").Output())))
	assert.Equal(t, "512\n", outputOf(t, shell("ulimit -n")))

	limit.Cur = 700
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit))
	assert.Equal(t, "700\n", outputOf(t, shell("ulimit -n")), "the program's own choice is kept")
}

func TestSpawnFailsCleanlyAtEachDescriptorShortage(t *testing.T) {
	uvtest.Isolate(t, func() {
		loop := uvtest.NewLoop(t)
		var limit syscall.Rlimit
		require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
		limit.Cur = 100
		require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit))
		options := shell("true")
		options.Stdio = []uv.Stdio{uv.StdioInput(), uv.StdioOutput(), uv.StdioFrom(os.Stderr)}

		for range 2 { // the first spawn of a process needs more than later ones
			var hoard []int
			for fd, err := syscall.Dup(2); err == nil; fd, err = syscall.Dup(2) {
				syscall.CloseOnExec(fd)
				hoard = append(hoard, fd)
			}
			var process *uv.Process
			failures := 0
			for _, fd := range hoard {
				if process == nil {
					var err error
					if process, err = uv.Spawn(loop, options, nil); err != nil {
						failures++
						assert.ErrorIs(t, err, uv.EMFILE)
					}
				}
				require.NoError(t, syscall.Close(fd))
			}
			assert.Greater(t, failures, 4)
			require.NotNil(t, process)
			require.NoError(t, loop.Run())
			process.Pipe(0).Close(nil)
			process.Pipe(1).Close(nil)
			process.Close(nil)
		}
		_, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil)
		assert.ErrorIs(t, err, syscall.ECHILD, "a failed spawn left a child")
	})
}

func TestAFailedSpawnLeavesItsStreamNonBlocking(t *testing.T) {
	loop := uvtest.NewLoop(t)
	r, w, err := uv.NewPipePair(loop)
	require.NoError(t, err)
	defer r.Close(nil)
	defer w.Close(nil)
	_, err = uv.Spawn(loop, uv.ProcessOptions{Path: t.TempDir(), Stdio: []uv.Stdio{{}, uv.StdioStream(w)}}, nil)
	assert.ErrorIs(t, err, fs.ErrPermission)
	d := uvtest.Must(w.Dup())
	defer d.Close()
	assert.False(t, isBlocking(t, d))
}

func TestAChildRunsAsAnotherUser(t *testing.T) {
	options := shell("id -u; id -G")
	options.UID, options.GID, options.Dir = new(uint32(1234)), new(uint32(4321)), "/"
	if os.Getuid() != 0 {
		_, err := uv.Spawn(uvtest.NewLoop(t), options, nil)
		assert.ErrorIs(t, err, uv.EPERM)
		return
	}
	assert.Equal(t, "1234\n4321\n", outputOf(t, options))
}

func TestADetachedChildLeadsItsOwnGroup(t *testing.T) {
	loop := uvtest.NewLoop(t)
	for _, detached := range []bool{false, true} {
		c := startChild(t, loop, uv.ProcessOptions{Args: []string{"cat"}, Stdio: []uv.Stdio{uv.StdioInput()}, Detached: detached})
		assert.Equal(t, detached, uvtest.Must(syscall.Getpgid(c.PID())) == c.PID())
		require.NoError(t, c.Kill(syscall.SIGTERM))
		require.NoError(t, loop.Run())
		c.Pipe(0).Close(nil)
		assert.Equal(t, []uv.ExitStatus{{Code: -1, Signal: syscall.SIGTERM}}, c.exits)
	}
}

func TestAProgramIsFoundInTheChildsPathAndMayBeRenamed(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Symlink("/bin/sh", filepath.Join(dir, "only-here")))
	options := uv.ProcessOptions{Path: "only-here", Args: []string{"sh", "-c", `echo "$0 [$HOME]"`}, Env: []string{"PATH=" + dir}}
	assert.Equal(t, "sh []\n", outputOf(t, options))
}

func TestTheSearchForAProgramFollowsTheShellsRules(t *testing.T) {
	dir := t.TempDir()
	for path, mode := range map[string]fs.FileMode{"denied/tool": 0o600, "a földer/tool": 0o700, "tool": 0o700} {
		path = filepath.Join(dir, path)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(`echo "$0 $1"`), mode)) // it names no interpreter
	}
	withPath := func(path string) uv.ProcessOptions {
		return uv.ProcessOptions{Args: []string{"tool", "argument"}, Dir: dir, Env: []string{"PATH=" + path}}
	}
	assert.Equal(t, "a földer/tool argument\n", outputOf(t, withPath("missing:tool:denied:a földer:")))
	assert.Equal(t, "./tool argument\n", outputOf(t, withPath("missing::a földer")))
	assert.Equal(t, "found\n", outputOf(t, uv.ProcessOptions{Args: []string{"echo", "found"}, Env: []string{}}))
	for path, want := range map[string]error{"denied:missing": uv.EACCES, "missing": uv.ENOENT} {
		_, err := uv.Spawn(uvtest.NewLoop(t), withPath(path), nil)
		assert.ErrorIs(t, err, want)
	}
}

func TestEachOfManyDescriptorsReachesItsOwnNumber(t *testing.T) {
	const count = 60 // so that the parent's numbers are among the child's
	loop := uvtest.NewLoop(t)
	options := uv.ProcessOptions{Args: roleArgs("numbers", strconv.Itoa(count)), Stdio: slices.Repeat([]uv.Stdio{uv.StdioOutput()}, count)}
	c := startChild(t, loop, options)
	var outputs []fmt.Stringer
	for fd := range count {
		outputs = append(outputs, readToEnd(t, c.Pipe(fd)))
	}
	require.NoError(t, loop.Run())
	for fd, output := range outputs {
		assert.Equal(t, strconv.Itoa(fd), output.String())
	}
}
