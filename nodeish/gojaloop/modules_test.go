package gojaloop_test

import (
	"path/filepath"
	"testing"

	"github.com/dop251/goja"
	"github.com/dop251/goja_nodejs/buffer"
	"github.com/dop251/goja_nodejs/console"
	noderequire "github.com/dop251/goja_nodejs/require"
	"github.com/dop251/goja_nodejs/url"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

func exporting(value any) noderequire.ModuleLoader {
	return func(_ *goja.Runtime, module *goja.Object) { _ = module.Set("exports", value) }
}

func init() { noderequire.RegisterCoreModule("node:prefixed", exporting("core")) }

func TestRegisteredModules(t *testing.T) {
	path := writeScript(t, "console.log(require('assert'), require('node:assert'), require('fs'), require('node:prefixed'))")
	output, err := run(t.Context(), func(_ *nodeish.Runtime, js *gojaloop.Loop) {
		loads := 0
		for _, name := range []string{"assert", "fs"} {
			js.Register(name, func(_ *goja.Runtime, module *goja.Object) {
				loads++
				assert.NoError(t, module.Set("exports", loads))
			})
		}
		js.RunFile(path)
	})
	require.NoError(t, err)
	assert.Equal(t, "1 1 2 core\n", output)
}

func TestAssertWrittenInJavaScript(t *testing.T) {
	library := writeScript(t, "module.exports = (ok) => { if (!ok) throw new Error('not ok') }")
	path := writeScript(t, "const assert = require('node:assert'); assert(true); setImmediate(assert, false)")
	_, err := run(t.Context(), func(_ *nodeish.Runtime, js *gojaloop.Loop) {
		js.Register("assert", func(vm *goja.Runtime, module *goja.Object) {
			assert.NoError(t, module.Set("exports", noderequire.Require(vm, library)))
		})
		js.RunFile(path)
	})
	assert.ErrorContains(t, err, "Error: not ok")
	assert.Equal(t, 1, statusOf(t, err))
}

func TestModulesOfGojaNodejs(t *testing.T) {
	path := writeScript(t, `
		Promise.resolve().then(() => console.log('%s', new URL('http://localhost/a/../b').pathname));
		process.nextTick(console.warn, Buffer.from('hi').toString('hex'));
		console.log(require('node:url').URL === URL, require('buffer').Buffer === Buffer, require('console') === console)`)
	var lines []string
	record := func(line string) { lines = append(lines, line) }
	printer := console.StdPrinter{StdoutPrint: record, StderrPrint: record}
	output, err := run(t.Context(), func(_ *nodeish.Runtime, js *gojaloop.Loop) {
		js.Register(console.ModuleName, console.RequireWithPrinter(printer))
		console.Enable(js.VM())
		url.Enable(js.VM())
		buffer.Enable(js.VM())
		js.RunFile(path)
	})
	require.NoError(t, err)
	assert.Empty(t, output)
	assert.Equal(t, []string{"true true true", "6869", "/b"}, lines)
}

func TestHostsOwnRegistryServesScriptsButNotModules(t *testing.T) {
	path := writeScript(t, "console.log(typeof require('fs').stat)")
	output, err := run(t.Context(), func(_ *nodeish.Runtime, js *gojaloop.Loop) {
		registry := noderequire.NewRegistry()
		registry.RegisterNativeModule("fs", exporting("the host's"))
		registry.Enable(js.VM())
		js.RunScript("script.js", "console.log(require('fs'))")
		js.RunFile(path)
	})
	require.NoError(t, err)
	assert.Equal(t, "the host's\nfunction\n", output)
}

func TestScriptRequiresFromItsOwnFolder(t *testing.T) {
	output, err := run(t.Context(), func(_ *nodeish.Runtime, js *gojaloop.Loop) {
		js.RunScript(filepath.FromSlash("testdata/scripts/lib/any.js"), "setImmediate(() => console.log(require('./twin')))")
		js.RunScript("any.js", "console.log(require('./testdata/scripts/lib/twin/'))\n//# sourceMappingURL=gone.js.map")
	})
	require.NoError(t, err)
	assert.Equal(t, "folder\nfile\n", output)
}
