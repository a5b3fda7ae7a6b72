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

func open(t *testing.T, path string) *os.File {
	t.Helper()
	file, err := os.Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, file.Close()) })
	return file
}

func TestNodesCommandLine(t *testing.T) {
	t.Chdir(uvtest.TempDir(t))
	t.Setenv("JSRUN_SET", "outside")
	for path, text := range map[string]string{
		"a b.cjs":    "console.log('required', process.env.JSRUN_A)",
		"first.mjs":  "await new Promise(setImmediate); console.log('imported')",
		"throws.mjs": "throw new Error('boom')",
		"stuck.mjs":  "await new Promise(() => {})",
		"main.js":    "console.log(require.main === module, process.execArgv, process.argv.slice(2))",
		"1.env":      "\ufeffJSRUN_A=1\r\nJSRUN_B=1\r\nJSRUN_SET=1\r\n",
		"2.env":      "JSRUN_B='é 2'",
		"input":      "\ufeff#!/usr/bin/env node\r\nconsole.log(__filename, process.argv.slice(1)); 7",
	} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	}
	for _, c := range []struct {
		args           []string
		status         int
		stdout, stderr string
	}{
		{[]string{"-e", "var a = 1; console.log(globalThis.a, process.argv.slice(1), require.main)", "x"}, 0, "1 [ 'x' ] undefined\n", "^$"},
		{[]string{"--eval="}, 0, "", "^$"},
		{[]string{"-p", "path.posix.join('a', 'b')"}, 0, "a/b\n", "^$"},
		{[]string{"-p", "const fs = 1; fs"}, 0, "1\n", "^$"},
		{[]string{"-pe", "Promise.resolve().then(() => 2)"}, 0, "Promise { 2 }\n", "^$"},
		{[]string{"-p", "-e", "process.argv.slice(1)", "--", "-x"}, 0, "[ '-x' ]\n", "^$"},
		{[]string{"-p", "module.exports === exports", "-r", "./a b.cjs"}, 0, "required undefined\ntrue\n", "^$"},
		{[]string{"-e", "import './first.mjs'; console.log(await 1)"}, 0, "imported\n1\n", "^$"},
		{[]string{"-e", "import('./first.mjs')"}, 0, "imported\n", "^$"},
		{[]string{"-p", "await 1"}, 1, "", "ERR_EVAL_ESM_CANNOT_PRINT"},
		{[]string{"-e", "\nnull.a"}, 1, "", `\[eval\]:2`},
		{[]string{"-e", "let ="}, 1, "", `(?s)\[eval\]:1.*SyntaxError`},
		{[]string{"-e"}, 2, "", "^jsrun: .*-e"},
		{nil, 0, "[stdin] []\n", "^$"},
		{[]string{"-p", "-", "x"}, 0, "[stdin] [ '-', 'x' ]\n7\n", "^$"},
		{[]string{"--import", "./first.mjs", "--require=./a b.cjs", "main.js", "-p"}, 0, "required undefined\nimported\ntrue [ '--import', './first.mjs', '--require=./a b.cjs' ] [ '-p' ]\n", "^$"},
		{[]string{"--import=./throws.mjs", "main.js"}, 1, "", "Error: boom"},
		{[]string{"--import=./stuck.mjs", "main.js"}, 13, "", "unsettled"},
		{[]string{"-r", "missing", "main.js"}, 1, "", "Cannot find module 'missing'"},
		{[]string{"-r", "./a b.cjs", "--env-file=1.env", "--env-file", "2.env", "-p", "process.env.JSRUN_B + process.env.JSRUN_SET"}, 0, "required 1\né 2outside\n", "^$"},
		{[]string{"--permission", "--env-file=1.env", "-p", "process.env.JSRUN_SET"}, 0, "1\n", "^$"},
		{[]string{"--env-file=missing.env", "main.js"}, 1, "", `ENOENT.*missing\.env`},
		{[]string{"--allow-net=localhost", "main.js"}, 1, "", `grant "localhost" is not HOST:PORT`},
	} {
		var stdout, stderr strings.Builder
		assert.Equal(t, c.status, run(append([]string{"jsrun"}, c.args...), open(t, "input"), &stdout, &stderr), c.args)
		assert.Equal(t, c.stdout, stdout.String(), c.args)
		assert.Regexp(t, c.stderr, stderr.String(), c.args)
	}
}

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
		assert.Equal(t, c.status, run(append([]string{"jsrun"}, c.args...), open(t, os.DevNull), &stdout, &stderr), c.args)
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
			net: () => require('events').once(require('net').createServer().listen(0, '127.0.0.1').unref(), 'listening'),
			child: () => require('child_process').spawnSync('./no-such-program'),
			env: () => process.env.JSRUN_SECRET ?? require('os').hostname(),
			signals: () => process.kill(process.pid, 0),
		};
		const isGranted = async (name) => { try { await powers[name](); return true } catch (e) { return e.code !== 'ERR_ACCESS_DENIED' } };
		Promise.all(Object.keys(powers).map(isGranted)).then((has) => console.log(Object.keys(powers).filter((_, i) => has[i]).join(' ')))`), 0o644))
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
		assert.Zero(t, run(strings.Fields("jsrun "+flags+" probe.js"), open(t, os.DevNull), &stdout, &stderr), "%s: %s", flags, &stderr)
		assert.Equal(t, granted+"\n", stdout.String(), flags)
	}
}
