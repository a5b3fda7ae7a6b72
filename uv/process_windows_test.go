package uv_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestWhatWindowsCannotSpawnSafelyIsRefused(t *testing.T) {
	loop := uvtest.NewLoop(t)
	refusal := func(options uv.ProcessOptions) error {
		_, err := uv.Spawn(loop, options, nil)
		return err
	}
	for _, name := range []string{"run.bat", `dir\RUN.CMD`, "run.bat. ."} {
		assert.ErrorContains(t, refusal(uv.ProcessOptions{Args: []string{name, "a&b"}}), "batch file")
	}
	conn, _ := netPair(t)
	args := roleArgs("exit", "0")
	assert.ErrorIs(t, refusal(uv.ProcessOptions{Args: args, Stdio: []uv.Stdio{uv.StdioFrom(conn)}}), uv.ENOTSUP)
	assert.ErrorIs(t, refusal(uv.ProcessOptions{Args: args, UID: new(uint32(1))}), uv.ENOTSUP)
	assert.ErrorIs(t, refusal(uv.ProcessOptions{Args: roleArgs("print", "\U0010FFFF")}), uv.EINVAL)
}

func TestVerbatimArgumentsAreSplitByTheChild(t *testing.T) {
	args := roleArgs("print", "two words")
	args[0] = `"` + args[0] + `"`
	assert.Equal(t, "two|words", outputOf(t, uv.ProcessOptions{Path: roleArgs("")[0], Args: args, VerbatimArgs: true}))
}

func TestWindowsPollsOnlySockets(t *testing.T) {
	r, _ := osPipe(t)
	_, err := uv.NewPoll(uvtest.NewLoop(t), r)
	assert.ErrorIs(t, err, uv.ENOTSOCK)
}
