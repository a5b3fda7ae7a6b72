package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

// In a test, process.execPath is the test's own program. With this variable it acts as jsrun.
const actAsJsrun = "JSRUN_TEST_CHILD"

func TestMain(m *testing.M) {
	if os.Getenv(actAsJsrun) != "" {
		main()
	}
	os.Exit(m.Run())
}

// allowChildren lets the test's scripts start process.execPath.
func allowChildren(t *testing.T) {
	t.Helper()
	uvtest.SkipOnQEMU(t, "a program cannot start itself without the emulator")
	t.Setenv(actAsJsrun, "1")
}

func TestFork(t *testing.T) {
	t.Chdir(uvtest.TempDir(t))
	allowChildren(t)
	require.NoError(t, os.WriteFile("child.js", []byte(`
		process.once('message', (n) => process.send([n + 1, process.argv[2], process.connected, 'NODE_CHANNEL_FD' in process.env]));
		process.on('disconnect', () => { process.exitCode = process.connected ? 1 : 7 })`), 0o644))
	require.NoError(t, os.WriteFile("quiet.js", []byte(`process.send('bye')`), 0o644))
	const parent = `
		const { fork } = require('child_process');
		const child = fork('child.js', ['arg']);
		child.send(1);
		child.on('message', (message) => { console.log(message); child.disconnect() });
		child.on('close', (code) => {
			console.log(code);
			fork('quiet.js').on('message', console.log).on('close', console.log);
		})`
	var stdout, stderr strings.Builder
	assert.Zero(t, run([]string{"jsrun", "-e", parent}, os.Stdin, &stdout, &stderr), stderr.String())
	assert.Equal(t, "[ 2, 'arg', true, false ]\n7\nbye undefined\n0 null\n", stdout.String())
}

func TestAChildOfJsrun(t *testing.T) {
	t.Chdir(uvtest.TempDir(t))
	allowChildren(t)
	for name, parent := range map[string]string{
		"tells its version": `console.log(String(execFileSync(execPath, ['-v'])).trim() === process.version)`,
		"redirects its warnings": `
			execFileSync(execPath, ['-e', 'process.emitWarning("careful")'], { env: { ...process.env, NODE_REDIRECT_WARNINGS: 'log' } });
			console.log(fs.readFileSync('log', 'utf8').endsWith('Warning: careful\n'))`,
		"opens a further pipe": `
			const code = 'const pipe = new (require("net").Socket)({ fd: 3 }); pipe.write("true", () => pipe.destroy())';
			spawn(execPath, ['-e', code], { stdio: ['ignore', 'ignore', 'inherit', 'pipe'] }).stdio[3].on('data', (data) => console.log(String(data)))`,
	} {
		const prelude = `const { execFileSync, spawn } = require('child_process'), fs = require('fs'), { execPath } = process;`
		var stdout, stderr strings.Builder
		assert.Zero(t, run([]string{"jsrun", "-e", prelude + parent}, os.Stdin, &stdout, &stderr), name)
		assert.Equal(t, "true\n", stdout.String(), "%s: %s", name, &stderr)
	}
}
