package gojaloop_test

import (
	"testing"

	"github.com/dop251/goja"
	"github.com/dop251/goja_nodejs/buffer"
	"github.com/dop251/goja_nodejs/url"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

func TestGojaNodejsHelpersGiveOurBuffers(t *testing.T) {
	for name, enable := range map[string]func(*goja.Runtime){
		"as it starts": func(*goja.Runtime) {},
		"enabled":      func(vm *goja.Runtime) { buffer.Enable(vm); url.Enable(vm) },
	} {
		t.Run(name, func(t *testing.T) {
			output, err := run(t.Context(), func(_ *nodeish.Runtime, js *gojaloop.Loop) {
				vm, shared := js.VM(), []byte("abc")
				enable(vm)
				assert.NoError(t, vm.Set("wrapped", buffer.WrapBytes(vm, shared)))
				assert.NoError(t, vm.Set("empty", buffer.EncodeBytes(vm, nil, goja.Undefined())))
				tail := js.RunScript("script.js", `
					console.log(Buffer.isBuffer(wrapped), wrapped.lastIndexOf('c'), empty, URL.canParse('x:'));
					wrapped.fill('z', 2).subarray(1)`)
				assert.Equal(t, "abz", string(shared))
				assert.Equal(t, "bz", string(buffer.Bytes(vm, tail)))
				assert.Equal(t, "bz", string(buffer.DecodeBytes(vm, tail, goja.Undefined())))
			})
			require.NoError(t, err)
			assert.Equal(t, "true 2 <Buffer > true\n", output)
		})
	}
}
