package gojaloop_test

import (
	"context"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

// runWithHook runs source, in which the global function hook calls the Go function.
func runWithHook(ctx context.Context, config gojaloop.Config, source string, hook func()) error {
	return nodeish.Run(ctx, func(rt *nodeish.Runtime) {
		js := gojaloop.New(rt, config)
		_ = js.VM().Set("hook", hook)
		js.RunScript("script.js", source)
	})
}

// printedBy returns what source prints to standard output, and to standard error unless config takes that.
func printedBy(t *testing.T, config gojaloop.Config, source string) string {
	t.Helper()
	var output strings.Builder
	if config.Stdout = &output; config.Stderr == nil {
		config.Stderr = &output
	}
	require.NoError(t, runWithHook(t.Context(), config, source, nil), &output)
	return output.String()
}

func osPipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	require.NoError(t, err)
	t.Cleanup(func() { _, _ = w.Close(), r.Close() })
	return r, w
}

func TestAScriptChangesOnlyItsOwnProcess(t *testing.T) {
	t.Setenv("UVGO_SHARED", "host")
	const look = `console.log(process.env.UVGO_SHARED, process.env.UVGO_ADDED, process.cwd(), process.umask(), process.title, process.argv, process.exitCode)`
	config := gojaloop.Config{Args: []string{"host", uvtest.TempDir(t)}, Permissions: gojaloop.AllPermissions()}
	dir, before := uvtest.Must(os.Getwd()), printedBy(t, config, look)

	var meanwhile string
	err := runWithHook(t.Context(), config, `
		Object.assign(process.env, { UVGO_SHARED: 'script', UVGO_ADDED: 'script' });
		process.chdir(process.argv.pop());
		process.umask(0o077);
		process.argv[0] = process.title = 'script';
		process.exitCode = 3;
		hook();
		process.abort()`, func() {
		printed := make(chan string)
		go func() {
			defer close(printed)
			printed <- printedBy(t, config, look)
		}()
		meanwhile = <-printed
	})
	assert.Equal(t, 134, statusOf(t, err))
	assert.Equal(t, before, meanwhile)
	assert.Equal(t, "host", os.Getenv("UVGO_SHARED"))
	assert.Equal(t, dir, uvtest.Must(os.Getwd()))
}

func TestTheMachineIsHiddenWithoutTheEnvironmentGrant(t *testing.T) {
	t.Setenv("UVGO_SECRET", "secret")
	const probe = `
		const os = require('os');
		const outcome = (f) => { try { f(); return 'told' } catch (e) { return e.code } };
		const { hostname, homedir, userInfo, cpus, networkInterfaces, release, version, machine, uptime, loadavg, freemem, totalmem, getPriority } = os;
		const guarded = [hostname, homedir, userInfo, cpus, networkInterfaces, release, version, machine, uptime, loadavg, freemem, totalmem,
			getPriority, process.availableMemory, process.constrainedMemory];
		const open = [os.platform, os.arch, os.type, os.endianness, os.tmpdir, os.availableParallelism, process.cwd, process.hrtime, process.uptime];
		console.log(process.env.UVGO_SECRET, ...new Set(guarded.map(outcome)), ...new Set(open.map(outcome)))`
	assert.Equal(t, "undefined ERR_ACCESS_DENIED told\n", printedBy(t, gojaloop.Config{}, probe))
	assert.Equal(t, "given ERR_ACCESS_DENIED told\n", printedBy(t, gojaloop.Config{Env: []string{"UVGO_SECRET=given"}}, probe))
	assert.Equal(t, "secret told told\n", printedBy(t, gojaloop.Config{Permissions: &gojaloop.Permissions{Environment: true}}, probe))
}

func TestSignalsNeedTheirGrant(t *testing.T) {
	const probe = `
		const outcome = (f) => { try { f(); return 'done' } catch (e) { return e.code } };
		process.removeAllListeners('warning').on('warning', ({ code }) => console.log('warned', code));
		console.log(...[() => process.kill(process.pid, 0), () => process._kill(process.pid, 0), () => process.on('SIGINT', () => {})].map(outcome))`
	assert.Equal(t, "done done done\n", printedBy(t, gojaloop.Config{Permissions: &gojaloop.Permissions{Signals: true}}, probe))
	assert.Equal(t, "ERR_ACCESS_DENIED ERR_ACCESS_DENIED ERR_ACCESS_DENIED\n", printedBy(t, gojaloop.Config{Permissions: &gojaloop.Permissions{}}, probe))
	assert.Equal(t, "ERR_ACCESS_DENIED ERR_ACCESS_DENIED done\nwarned ERR_ACCESS_DENIED\n", printedBy(t, gojaloop.Config{}, probe))
	assert.Equal(t, "Signals\n", printedBy(t, gojaloop.Config{Permissions: &gojaloop.Permissions{Environment: true}},
		`const os = require('os'); try { os.setPriority(os.getPriority()) } catch (e) { console.log(e.permission) }`))
}

func TestStandardOutputLosesNothingAndNeverCloses(t *testing.T) {
	assert.Equal(t, "a\nbcd\nef[g\n]", printedBy(t, gojaloop.Config{}, `
		console.log('a');
		process.stdout.write('62', 'hex');
		process.stderr.write(new Uint8Array([99]));
		console.log('d');
		process.stdout.end('e').on('close', () => {
			process.stdout.write('f');
			const { write } = process.stdout;
			process.stdout.write = (text) => write.call(process.stdout, '[' + text + ']');
			console.log('g');
			process.exit();
		})`))
}

func TestAReaderThatHasGoneIsAnError(t *testing.T) {
	osReader, osWriter := osPipe(t)
	goReader, goWriter := io.Pipe()
	_, _ = osReader.Close(), goReader.Close()
	for _, gone := range []io.Writer{osWriter, goWriter} {
		assert.Equal(t, "write EPIPE\nwrite EPIPE\n", printedBy(t, gojaloop.Config{Stderr: gone}, `
			const report = (error) => console.log(error.message);
			process.stderr.once('error', report).write('a');
			setImmediate(() => process.stderr.once('error', report).write('b'))`))
		assert.ErrorContains(t, runWithHook(t.Context(), gojaloop.Config{Stdout: gone}, `process.stdout.write('a')`, nil), "write EPIPE")
		assert.NoError(t, runWithHook(t.Context(), gojaloop.Config{Stdout: gone}, `console.log('a'); console.log('b')`, nil))
		assert.ErrorContains(t, runWithHook(t.Context(), gojaloop.Config{Stdout: gone}, `setInterval(console.log, 1)`, nil), "write EPIPE")
	}
}

func TestABlockedWriteEndsWithTheContext(t *testing.T) {
	osReader, osWriter := osPipe(t)
	goReader, goWriter := io.Pipe()
	defer goReader.Close()
	for reader, writer := range map[io.ReadCloser]io.Writer{osReader: osWriter, goReader: goWriter} {
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			defer cancel()
			_, _ = reader.Read(make([]byte, 1))
		}()
		assert.ErrorIs(t, runWithHook(ctx, gojaloop.Config{Stdout: writer}, `process.stdout.write('a'.repeat(1 << 22))`, nil), context.Canceled)
		assert.NoError(t, reader.Close())
	}
}

func TestStandardInputIsReadToItsEnd(t *testing.T) {
	text := strings.Repeat("é", 100_000)
	reader, writer := osPipe(t)
	go func() {
		defer writer.Close()
		_, _ = writer.WriteString(text)
	}()
	const count = `
		let length = 0;
		process.stdin.setEncoding('utf8').on('end', () => console.log(length)).on('error', ({ syscall }) => console.log(syscall)).on('data', (text) => {
			length += text.length;
			process.stdin.pause();
			setImmediate(() => process.stdin.resume());
		})`
	assert.Equal(t, "100000\n", printedBy(t, gojaloop.Config{Stdin: reader}, count))
	assert.Equal(t, "100000\n", printedBy(t, gojaloop.Config{Stdin: strings.NewReader(text)}, count))
	assert.Equal(t, "0\n", printedBy(t, gojaloop.Config{}, count))
	assert.Equal(t, "read\n", printedBy(t, gojaloop.Config{Stdin: iotest.ErrReader(io.ErrNoProgress)}, count))
}

func TestUnwantedInputNeitherHoldsTheLoopNorIsTaken(t *testing.T) {
	osReader, osWriter := osPipe(t)
	goReader, goWriter := io.Pipe()
	defer goWriter.Close()
	for _, source := range []string{
		`process.stdin.fd`,
		`process.stdin.resume(); setImmediate(() => process.stdin.pause())`,
		`process.stdin.resume(); setImmediate(() => process.stdin.destroy())`,
		`process.stdin.resume().unref()`,
	} {
		assert.Empty(t, printedBy(t, gojaloop.Config{Stdin: osReader}, source))
		assert.Empty(t, printedBy(t, gojaloop.Config{Stdin: goReader}, source))
	}
	uvtest.Must(osWriter.WriteString("the host's"))
	require.NoError(t, osWriter.Close())
	assert.Equal(t, "the host's", string(uvtest.Must(io.ReadAll(osReader))))
}
