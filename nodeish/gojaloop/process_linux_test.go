package gojaloop_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

func TestASignalReachesItsListenersAndDoesNotHoldTheLoop(t *testing.T) {
	assert.Equal(t, "SIGUSR2 true\n", printedBy(t, gojaloop.Config{Permissions: &gojaloop.Permissions{Signals: true}}, `
		const waiting = setTimeout(() => {}, 60000), gone = () => console.log('removed');
		process.on('SIGUSR2', gone).on('SIGUSR2', (name, number) => {
			console.log(name, number === require('os').constants.signals.SIGUSR2);
			clearTimeout(waiting);
		}).off('SIGUSR2', gone).kill(process.pid, 'SIGUSR2')`))
}

// Go ends a process whose os.Stdout is a broken pipe, so this test runs itself with one.
func TestTheHostSurvivesItsOwnBrokenOutput(t *testing.T) {
	if os.Getenv("UVGO_BROKEN_OUTPUT") != "" {
		err := runWithHook(t.Context(), gojaloop.Config{}, `console.log('a'); process.stdout.on('error', () => process.exit(7)).write('b')`, nil)
		os.Exit(statusOf(t, err))
	}
	uvtest.SkipOnQEMU(t, "the test cannot start itself")
	reader, writer := osPipe(t)
	require.NoError(t, reader.Close())
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Stdout, child.Env = writer, append(os.Environ(), "UVGO_BROKEN_OUTPUT=1")
	assert.EqualError(t, child.Run(), "exit status 7")
}

func TestOutputWaitsOnAPipeThatAnotherHasMadeNonBlocking(t *testing.T) {
	var ends [2]int
	require.NoError(t, unix.Pipe2(ends[:], unix.O_CLOEXEC))
	reader, writer := os.NewFile(uintptr(ends[0]), "reader"), os.NewFile(uintptr(ends[1]), "writer")
	defer reader.Close()
	require.NoError(t, unix.SetNonblock(ends[1], true))
	go func() {
		defer writer.Close()
		assert.NoError(t, runWithHook(t.Context(), gojaloop.Config{Stdout: writer}, `console.log('a'.repeat(1 << 22))`, nil))
	}()
	assert.EqualValues(t, 1<<22+1, uvtest.Must(io.Copy(io.Discard, reader)))
}

func TestATerminalHasASizeAndARawModeThatEndsWithTheScript(t *testing.T) {
	master := uvtest.Must(os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0))
	defer master.Close()
	fd := int(master.Fd())
	require.NoError(t, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	slave := uvtest.Must(os.OpenFile(fmt.Sprint("/dev/pts/", uvtest.Must(unix.IoctlGetUint32(fd, unix.TIOCGPTN))), os.O_RDWR|syscall.O_NOCTTY, 0))
	defer slave.Close()
	require.NoError(t, unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 80}))
	original := uvtest.Must(unix.IoctlGetTermios(fd, unix.TCGETS))

	var report strings.Builder
	config := gojaloop.Config{Stdin: slave, Stdout: slave, Stderr: &report, Permissions: &gojaloop.Permissions{Signals: true}}
	require.NoError(t, runWithHook(t.Context(), config, `
		const { stdin, stdout, stderr } = process, tty = require('tty');
		console.error('%j', [stdin instanceof tty.ReadStream, stdout.isTTY, stderr.isTTY, stdout.getWindowSize(), stdin.setRawMode(true).isRaw]);
		hook();
		stdout.on('resize', () => stdin.on('data', (key) => {
			console.error('%s %d', key, stdout.columns);
			stdin.pause();
			clearTimeout(waiting);
		}));
		const waiting = setTimeout(() => {}, 60000);
		process.kill(process.pid, 'SIGWINCH')`, func() {
		assert.NoError(t, unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 100}))
		uvtest.Must(master.WriteString("k"))
	}))
	assert.Equal(t, "[true,true,null,[80,24],true]\nk 100\n", report.String())
	assert.Equal(t, original, uvtest.Must(unix.IoctlGetTermios(fd, unix.TCGETS)))
}
