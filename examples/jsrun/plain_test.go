package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func asCommonJS(module string) string {
	script := regexp.MustCompile(`(?m)^import (.*) from (.*);`).ReplaceAllString(module, "const $1 = require($2);")
	return strings.ReplaceAll(script, "import.meta.filename", "__filename")
}

// These have the shape of the first programs in Node's manual, which gives each in both kinds of module.
func TestThePlainestPrograms(t *testing.T) {
	for name, want := range map[string]string{
		"open":    "EEXIST\n4 kept\nkept\n",
		"server":  "{ path: '/one' }\n200 application/json\n{\"path\":\"/two\"}\n",
		"fork":    "{ word: 'HELLO' }\nAbortError\n",
		"cluster": "from a worker\nexit 0 true\nexit 0 true\n",
	} {
		module := string(uvtest.Must(os.ReadFile(filepath.Join("testdata", "plain", name+".mjs"))))
		for file, source := range map[string]string{name + ".mjs": module, name + ".cjs": asCommonJS(module)} {
			t.Run(file, func(t *testing.T) {
				if name == "fork" || name == "cluster" {
					allowChildren(t)
				}
				t.Chdir(uvtest.TempDir(t))
				require.NoError(t, os.WriteFile(file, []byte(source), 0o644))
				var stdout, stderr strings.Builder
				assert.Zero(t, run([]string{"jsrun", file}, os.Stdin, &stdout, &stderr))
				assert.Equal(t, want, stdout.String())
				assert.Empty(t, stderr.String())
			})
		}
	}
}
