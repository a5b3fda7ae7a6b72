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
