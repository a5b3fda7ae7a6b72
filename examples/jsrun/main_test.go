package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func TestRun(t *testing.T) {
	t.Chdir(uvtest.TempDir(t))
	library := uvtest.TempDir(t)
	t.Setenv("NODE_PATH", library)
	for path, source := range map[string]string{
		"args.js":                             "console.log(process.argv.slice(2), require('greeting')); process.exitCode = 3",
		"-dash.js":                            "console.log(process.argv[2])",
		"throws.js":                           "setTimeout(() => {\n  throw new Error('boom')\n})",
		filepath.Join(library, "greeting.js"): "module.exports = 'hello'",
	} {
		require.NoError(t, os.WriteFile(path, []byte(source), 0o644))
	}
	for _, c := range []struct {
		args           []string
		status         int
		stdout, stderr string
	}{
		{nil, 2, "", "^usage"},
		{[]string{"--permission"}, 2, "", "^usage"},
		{[]string{"--help"}, 0, usage, "^$"},
		{[]string{"--allow-all", "args.js"}, 2, "", "^jsrun: .*allow-all"},
		{[]string{"--allow-fs-read=a*b", "args.js"}, 2, "", "^jsrun: .*allow-fs-read"},
		{[]string{"-dash.js", "--permission"}, 0, "--permission\n", "^$"},
		{[]string{"args.js", "a b", "-h"}, 3, "[ 'a b', '-h' ] hello\n", "^$"},
		{[]string{"throws.js"}, 1, "", `(?s)throws\.js:2\n.*Error: boom\n    at .*throws\.js:2:9\n$`},
		{[]string{"missing.js"}, 1, "", `Cannot find module '.*missing\.js'`},
	} {
		var stdout, stderr strings.Builder
		assert.Equal(t, c.status, run(append([]string{"jsrun"}, c.args...), &stdout, &stderr), c.args)
		assert.Equal(t, c.stdout, stdout.String(), c.args)
		assert.Regexp(t, c.stderr, stderr.String(), c.args)
	}
}

func TestFlagsNarrowWhatIsGranted(t *testing.T) {
	t.Chdir(uvtest.TempDir(t))
	t.Setenv("JSRUN_SECRET", "a")
	require.NoError(t, os.Mkdir("data", 0o755))
	require.NoError(t, os.WriteFile("probe.js", []byte(`
		const powers = {
			read: () => require('fs').readdirSync('data'),
			write: () => require('fs').writeFileSync('data/a', ''),
			net: () => require('net').createServer(),
			child: () => require('child_process').spawn(),
			env: () => process.env.JSRUN_SECRET ?? require('os').hostname(),
			signals: () => process.kill(process.pid, 0),
		};
		const isGranted = (name) => { try { powers[name](); return true } catch (e) { return e.code !== 'ERR_ACCESS_DENIED' } };
		console.log(Object.keys(powers).filter(isGranted).join(' '))`), 0o644))
	for flags, granted := range map[string]string{
		"":                     "read write net child env signals",
		"--":                   "read write net child env signals",
		"--permission":         "",
		"--allow-fs-read=data": "read",
		"--allow-fs-read=data/* --allow-fs-read=x": "read",
		"--allow-fs-read=x --allow-fs-write=*":     "write",
		"--permission --allow-net":                 "net",
		"--allow-child-process":                    "child",
		"--allow-env --allow-signals":              "env signals",
	} {
		var stdout, stderr strings.Builder
		assert.Zero(t, run(strings.Fields("jsrun "+flags+" probe.js"), &stdout, &stderr), "%s: %s", flags, &stderr)
		assert.Equal(t, granted+"\n", stdout.String(), flags)
	}
}
