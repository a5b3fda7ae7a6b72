package uv_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestAChildsExitCodeArrivesOnce(t *testing.T) {
	loop := uvtest.NewLoop(t)
	c := startChild(t, loop, uv.ProcessOptions{Args: roleArgs("exit", "7")})
	assert.True(t, c.Active())
	assert.Positive(t, c.PID())
	assert.Nil(t, c.Pipe(0))
	require.NoError(t, loop.Run())
	require.Equal(t, []uv.ExitStatus{{Code: 7}}, c.exits)
	assert.False(t, c.exits[0].Success())
	assert.Equal(t, "exit status 7", c.exits[0].String())
}

func TestAChildsPipesCarryEveryByteOneWay(t *testing.T) {
	loop := uvtest.NewLoop(t)
	c := startChild(t, loop, uv.ProcessOptions{
		Args:  roleArgs("cat"),
		Stdio: []uv.Stdio{uv.StdioInput(), uv.StdioOutput(), uv.StdioOutput()},
	})
	stdin := c.Pipe(0)
	assert.ErrorIs(t, stdin.ReadStart(func([]byte, error) {}), uv.ENOTCONN)
	assert.ErrorIs(t, c.Pipe(1).Write([]byte("x"), nil), uv.EPIPE)

	text := strings.Repeat("0123456789abcdef", 1<<16)
	require.NoError(t, stdin.Write([]byte(text), nil))
	require.NoError(t, stdin.Shutdown(func(err error) { assert.NoError(t, err) }))
	stdout, stderr := readToEnd(t, c.Pipe(1)), readToEnd(t, c.Pipe(2))
	require.NoError(t, loop.Run())
	stdin.Close(nil)
	assert.True(t, text == stdout.String(), "the output differs")
	assert.Equal(t, "copied", stderr.String())
	assert.Equal(t, []uv.ExitStatus{{}}, c.exits)
}

func TestArgumentsStayText(t *testing.T) {
	args := []string{"two words", "", `"quoted" \`, "$HOME; %PATH% & *", "日本語"}
	assert.Equal(t, strings.Join(args, "|"), outputOf(t, uv.ProcessOptions{Args: roleArgs("print", args...)}))
}

func TestAChildsEnvironment(t *testing.T) {
	t.Setenv("UVGO_A", "from Go")
	options := uv.ProcessOptions{Args: roleArgs("getenv", "UVGO_A", "UVGO_B")}
	assert.Equal(t, "from Go||", outputOf(t, options))
	options.Env = append(os.Environ(), "UVGO_B=first", "UVGO_B=läst=1")
	assert.Equal(t, "from Go|läst=1|", outputOf(t, options))
}

func TestAChildsDirectory(t *testing.T) {
	dir := filepath.Join(uvtest.TempDir(t), "a földer")
	require.NoError(t, os.Mkdir(dir, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "note"), []byte("found"), 0o600))
	assert.Equal(t, "found", outputOf(t, uv.ProcessOptions{Args: roleArgs("read", "note"), Dir: dir, Detached: true, HideWindow: true}))
}

func TestAChildWritesToAnOSFile(t *testing.T) {
	loop := uvtest.NewLoop(t)
	file := uvtest.Must(os.Create(filepath.Join(uvtest.TempDir(t), "out")))
	startChild(t, loop, uv.ProcessOptions{Args: roleArgs("print", "text"), Stdio: []uv.Stdio{{}, uv.StdioFrom(file)}})
	require.NoError(t, file.Close())
	require.NoError(t, loop.Run())
	assert.Equal(t, "text", string(uvtest.Must(os.ReadFile(file.Name()))))
}

func TestAChildReadsALoopsFile(t *testing.T) {
	loop, path := uvtest.NewLoop(t), filepath.Join(uvtest.TempDir(t), "in")
	require.NoError(t, os.WriteFile(path, []byte("text"), 0o600))
	var file *uv.File
	uvtest.Must(uv.Open(loop, path, os.O_RDONLY, 0, func(f *uv.File, err error) { file = uvtest.Must(f, err) }))
	require.NoError(t, loop.Run())
	options := uv.ProcessOptions{Args: roleArgs("cat"), Stdio: []uv.Stdio{uv.StdioFile(file), uv.StdioOutput()}}
	output := readToEnd(t, startChild(t, loop, options).Pipe(1))
	require.NoError(t, file.Close(nil))
	require.NoError(t, loop.Run())
	assert.Equal(t, "text", output.String())
	_, err := uv.Spawn(loop, options, nil)
	assert.ErrorIs(t, err, uv.ErrClosed)
}

func TestOneChildsOutputIsAnothersInput(t *testing.T) {
	loop := uvtest.NewLoop(t)
	first := startChild(t, loop, uv.ProcessOptions{Args: roleArgs("print", "along"), Stdio: []uv.Stdio{{}, uv.StdioOutput()}})
	second := startChild(t, loop, uv.ProcessOptions{Args: roleArgs("cat"), Stdio: []uv.Stdio{uv.StdioStream(first.Pipe(1)), uv.StdioOutput()}})
	assert.True(t, first.Pipe(1).Closing(), "it was given away")
	output := readToEnd(t, second.Pipe(1))
	require.NoError(t, loop.Run())
	assert.Equal(t, "along", output.String())
}

func TestAChildAdoptsItsOwnStdio(t *testing.T) {
	loop := uvtest.NewLoop(t)
	c := startChild(t, loop, uv.ProcessOptions{Args: roleArgs("loop-cat"), Stdio: []uv.Stdio{uv.StdioInput(), uv.StdioOutput(), uv.StdioFrom(os.Stderr)}})
	require.NoError(t, c.Pipe(0).Write([]byte("round trip"), func(error) { c.Pipe(0).Close(nil) }))
	output := readToEnd(t, c.Pipe(1))
	require.NoError(t, loop.Run())
	assert.Equal(t, "round trip", output.String())
	assert.Equal(t, []uv.ExitStatus{{}}, c.exits)
}

func TestAKilledChildIsReportedOnceAndItsPipesEnd(t *testing.T) {
	loop := uvtest.NewLoop(t)
	var exits []uv.ExitStatus
	process := uvtest.Must(uv.Spawn(loop, uv.ProcessOptions{
		Args:  roleArgs("cat"),
		Stdio: []uv.Stdio{uv.StdioInput(), uv.StdioOutput()},
	}, func(status uv.ExitStatus) { exits = append(exits, status) }))
	defer process.Close(nil)
	defer process.Pipe(0).Close(nil)

	var writes []error
	require.NoError(t, process.Pipe(0).Write(make([]byte, 8<<20), func(err error) { writes = append(writes, err) }))
	echoed := readToEnd(t, process.Pipe(1))
	uvtest.RunUntil(t, loop, func() bool { return echoed.Len() > 0 })
	require.NoError(t, process.Kill(syscall.Signal(0)))
	assert.ErrorIs(t, process.Kill(nil), uv.EINVAL)
	assert.ErrorIs(t, process.Kill(syscall.Signal(-1)), uv.EINVAL)
	require.NoError(t, process.Kill(os.Kill))
	require.NoError(t, loop.Run())

	require.Equal(t, []uv.ExitStatus{{Code: -1, Signal: os.Kill}}, exits)
	assert.Equal(t, "signal: killed", exits[0].String())
	require.Len(t, writes, 1)
	assert.Error(t, writes[0])
	assert.False(t, process.Active())
	assert.ErrorIs(t, process.Kill(syscall.Signal(0)), uv.ESRCH)
}

func TestAFailedSpawnLeavesNothing(t *testing.T) {
	loop, other := uvtest.NewLoop(t), uvtest.NewLoop(t)
	missing := filepath.Join(uvtest.TempDir(t), "missing")
	closedFile := uvtest.Must(os.Open(os.DevNull))
	require.NoError(t, closedFile.Close())
	unconnected := uvtest.Must(uv.NewPipe(loop))
	defer unconnected.Close(nil)
	foreign, foreignWriter, err := uv.NewPipePair(other)
	require.NoError(t, err)
	defer foreign.Close(nil)
	defer foreignWriter.Close(nil)
	args := roleArgs("exit", "0")
	with := func(s uv.Stdio) uv.ProcessOptions {
		return uv.ProcessOptions{Args: args, Stdio: []uv.Stdio{uv.StdioInput(), s}}
	}
	manyIgnored := make([]uv.Stdio, 255)
	for i := 200; i < len(manyIgnored); i++ {
		manyIgnored[i] = uv.StdioFrom(os.Stderr)
	}

	for _, test := range []struct {
		options uv.ProcessOptions
		want    error
		text    string
	}{
		{uv.ProcessOptions{Path: missing, Stdio: []uv.Stdio{uv.StdioInput(), uv.StdioDuplex(), {}, uv.StdioIPC()}}, fs.ErrNotExist, "spawn " + missing},
		{uv.ProcessOptions{Path: missing, Stdio: manyIgnored}, fs.ErrNotExist, missing},
		{uv.ProcessOptions{Args: args, Dir: missing}, fs.ErrNotExist, "no directory " + missing},
		{uv.ProcessOptions{}, uv.EINVAL, "no program"},
		{uv.ProcessOptions{Args: roleArgs("exit", "0\x00")}, uv.EINVAL, "zero byte"},
		{uv.ProcessOptions{Args: args, Env: []string{"A=\x00"}}, uv.EINVAL, "zero byte"},
		{uv.ProcessOptions{Args: args, Env: []string{"A"}}, uv.EINVAL, "NAME=value"},
		{uv.ProcessOptions{Args: args, UID: new(^uint32(0))}, uv.EINVAL, "user or group"},
		{uv.ProcessOptions{Args: args, Stdio: make([]uv.Stdio, 256)}, uv.EINVAL, "255"},
		{with(uv.StdioFrom(nil)), uv.EINVAL, "nil"},
		{with(uv.StdioFrom(closedFile)), fs.ErrClosed, "closed"},
		{with(uv.StdioStream((*uv.Pipe)(nil))), uv.EINVAL, "nil"},
		{with(uv.StdioStream(unconnected)), uv.ENOTCONN, "not connected"},
		{with(uv.StdioStream(foreign)), uv.EINVAL, "another loop"},
	} {
		process, err := uv.Spawn(loop, test.options, func(uv.ExitStatus) { t.Error("there was a child") })
		assert.Nil(t, process)
		assert.ErrorIs(t, err, test.want)
		assert.ErrorContains(t, err, test.text)
	}
	_, err = uv.Spawn(nil, uv.ProcessOptions{Args: args}, nil)
	assert.ErrorIs(t, err, uv.EINVAL)
	require.NoError(t, loop.Run())
}

func TestAChildOutlivesItsHandle(t *testing.T) {
	loop := uvtest.NewLoop(t)
	c := startChild(t, loop, uv.ProcessOptions{Args: roleArgs("cat"), Stdio: []uv.Stdio{uv.StdioInput(), uv.StdioOutput()}})
	c.Close(nil)
	require.NoError(t, loop.Run())
	assert.ErrorIs(t, c.Kill(os.Kill), uv.ErrClosed)
	require.NoError(t, c.Pipe(0).Write([]byte("still here"), func(error) { c.Pipe(0).Close(nil) }))
	output := readToEnd(t, c.Pipe(1))
	require.NoError(t, loop.Run())
	assert.Equal(t, "still here", output.String())
	assert.Empty(t, c.exits)
}

func TestOnWindowsOnlyADetachedChildOutlivesItsParent(t *testing.T) {
	loop := uvtest.NewLoop(t)
	for _, how := range []string{"detached", "attached"} {
		parent := startChild(t, loop, uv.ProcessOptions{Args: roleArgs("parent", how), Stdio: []uv.Stdio{uv.StdioInput(), uv.StdioOutput()}})
		require.NoError(t, loop.Run())
		require.Equal(t, []uv.ExitStatus{{}}, parent.exits)
		input, output := parent.Pipe(0), readToEnd(t, parent.Pipe(1))
		want := ""
		// A child that dies ends its output although its input is still open.
		if how == "detached" || runtime.GOOS != "windows" {
			want = "orphan"
			require.NoError(t, input.Write([]byte(want), func(error) { input.Close(nil) }))
		}
		require.NoError(t, loop.Run())
		input.Close(nil)
		assert.Equal(t, want, output.String(), how)
	}
}
