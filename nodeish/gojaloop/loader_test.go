package gojaloop_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

func folderOf(files map[string]string) fstest.MapFS {
	folder := fstest.MapFS{}
	for name, text := range files {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return folder
}

func writeProject(t *testing.T, files map[string]string) string {
	root := filepath.Join(uvtest.Must(filepath.EvalSymlinks(uvtest.TempDir(t))), "my проект")
	require.NoError(t, os.CopyFS(root, folderOf(files)))
	return root
}

func runEntry(t *testing.T, config gojaloop.Config, path string) (output string, err error) {
	var stdout strings.Builder
	config.Stdout, config.Stderr = &stdout, io.Discard
	err = nodeish.Run(t.Context(), func(rt *nodeish.Runtime) { gojaloop.New(rt, config).RunFile(path) })
	return stdout.String(), err
}

func TestModulesLoadFromAnFS(t *testing.T) {
	output, err := runEntry(t, gojaloop.Config{Permissions: &gojaloop.Permissions{}, FS: folderOf(map[string]string{
		"app/main.ts": `import greet from 'greet'; import { readFileSync } from 'node:fs'; import data from './data.json' with { type: 'json' };
			console.log(greet(data.name as string), readFileSync(import.meta.dirname + '/note.txt', 'utf8'), import.meta.url.endsWith('/embedded/app/main.ts'))`,
		"app/data.json":                   `{"name": "Go"}`,
		"app/note.txt":                    "noted",
		"node_modules/greet/package.json": `{"exports": "./greet.js"}`,
		"node_modules/greet/greet.js":     "module.exports = (name) => require('word') + name",
		"node_modules/word/index.json":    `"hello, "`,
	})}, "app/main.ts")
	require.NoError(t, err)
	assert.Equal(t, "hello, Go noted true\n", output)
}

func TestLoadingObeysThePermissions(t *testing.T) {
	root := writeProject(t, map[string]string{
		"package.json":                "broken, and out of reach",
		"secret.js":                   "",
		"node_modules/above/index.js": "",
		"app/node_modules/own.js":     "",
		"app/main.js": `(async () => {
			for (const id of ['own', 'above', '../secret.js', '../absent.js', './absent.js']) {
				console.log(await (async () => require(id))().then(() => 'found', (error) => error.code));
			}
			for (const id of ['above', '../secret.js']) await import(id).catch((error) => console.log(error.code));
		})()`,
	})
	config := gojaloop.Config{Permissions: &gojaloop.Permissions{Read: []string{filepath.Join(root, "app")}}}
	output, err := runEntry(t, config, filepath.Join(root, "app", "main.js"))
	require.NoError(t, err)
	assert.Equal(t, []string{
		"found", "MODULE_NOT_FOUND", "ERR_ACCESS_DENIED", "ERR_ACCESS_DENIED", "MODULE_NOT_FOUND", "ERR_MODULE_NOT_FOUND", "ERR_ACCESS_DENIED",
	}, strings.Fields(output))

	_, err = runEntry(t, config, filepath.Join(root, "secret.js"))
	assert.ErrorContains(t, err, "ERR_ACCESS_DENIED")
}

func TestEvalReadsNoSourceMap(t *testing.T) {
	root := writeProject(t, map[string]string{"secret.map": `{"version":3,"sources":["revealed.js"],"mappings":"AAAA"}`})
	output, err := run(t.Context(), func(_ *nodeish.Runtime, js *gojaloop.Loop) {
		assert.NoError(t, js.VM().Set("map", filepath.Join(root, "secret.map")))
		js.RunScript("eval.js", `try { eval('null.x\n//# sourceMappingURL=' + require('url').pathToFileURL(map)) } catch (error) { console.log(error.stack) }`)
	})
	require.NoError(t, err)
	assert.Contains(t, output, "eval.js")
	assert.NotContains(t, output, "revealed")
}

func TestAnESModuleAsEntryPoint(t *testing.T) {
	for name, c := range map[string]struct {
		source, output string
		status         int
	}{
		"order":      {"process.nextTick(console.log, 'tick'); queueMicrotask(() => console.log('job')); console.log(import.meta.main, process.mainModule)", "true undefined\njob\ntick\n", 0},
		"await":      {"await new Promise(setImmediate); console.log('done')", "done\n", 0},
		"unsettled":  {"process.on('exit', console.log); await new Promise(() => {})", "13\n", 13},
		"own code":   {"process.exitCode = 4; await new Promise(() => {})", "", 4},
		"exit":       {"setImmediate(process.exit); await new Promise(() => {})", "", 0},
		"throw":      {"process.on('unhandledRejection', () => {}); await 0; throw new Error('x')", "", 1},
		"claimed":    {"process.on('uncaughtException', (error) => console.log(error)); throw 'x'", "x\n", 0},
		"empty file": {"", "", 0},
	} {
		output, err := runFile(t, filepath.Join(writeProject(t, map[string]string{"main.mjs": c.source}), "main.mjs"))
		assert.Equal(t, transcript(c.output, c.status), transcript(output, statusOf(t, err)), name)
	}
}

func TestLoweredErrorsNameTheirPlace(t *testing.T) {
	for name, c := range map[string]struct{ source, want string }{
		"thrown.mts":  {"interface A {}\n\n  throw   new Error('x' as string)", ":3\n  throw   new Error('x' as string)\n          ^\n\nError: x\n    at "},
		"engine.mjs":  {"import 'fs'\n\n// a comment\nawait 0; null.x", ":4\nawait 0; null.x\n"},
		"dynamic.cjs": {"\n\nimport('fs').then(() => {\n  missing() })", ":4\n  missing() })\n"},
		"syntax.mjs":  {"export {}\nlet a = ;", ":2\nlet a = ;\n        ^\n\nSyntaxError"},
		"import.cjs":  {"\n\nimport 'fs'", ":3\nimport 'fs'\n^\n\nSyntaxError: Cannot use import statement outside a module"},
		"export.mjs":  {"import { absent } from 'fs'", ""},
		"package.mjs": {"import 'absent'", ""},
	} {
		path := filepath.Join(writeProject(t, map[string]string{name: c.source}), name)
		_, err := runFile(t, path)
		var thrown *gojaloop.Error
		require.ErrorAs(t, err, &thrown, name)
		assert.Contains(t, thrown.Error(), path+c.want, name)
	}
}

func TestScriptsImportAndUseNewSyntax(t *testing.T) {
	root := writeProject(t, map[string]string{"a.mjs": "export { default as answer } from 'node:answer'"})
	output, err := run(t.Context(), func(_ *nodeish.Runtime, js *gojaloop.Loop) {
		js.Register("answer", exporting(42))
		js.RunScript(filepath.Join(root, "first.js"), "async function* answers() { yield (await import('./a.mjs')).answer }")
		js.RunScript("second.js", "answers().next().then(({ value }) => console.log(value))")
	})
	require.NoError(t, err)
	assert.Equal(t, "42\n", output)
}

func TestModulePathsComeLastAndStandInForMissingBuiltins(t *testing.T) {
	root := writeProject(t, map[string]string{
		"main.js": "console.log(require('a'), require('node:b'))", "node_modules/a.js": "module.exports = 'near'",
		"far/a.js": "module.exports = 'far'", "far/b.js": "module.exports = 'b'",
	})
	output, err := runEntry(t, gojaloop.Config{Dir: root, ModulePaths: []string{"far"}}, "main.js")
	require.NoError(t, err)
	assert.Equal(t, "near b\n", output)
}
