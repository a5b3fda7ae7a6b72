//go:build unix

package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const mainVariable = "UVGO_TEST_MAIN"

func TestMain(m *testing.M) {
	if os.Getenv(mainVariable) != "" {
		main()
		return
	}
	m.Run()
}

// runProgram runs the test binary as the program.
func runProgram(t *testing.T, args ...string) (stdout, stderr string, status int) {
	self, err := os.Executable()
	require.NoError(t, err)
	var out, errOut strings.Builder
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), mainVariable+"=1"), &out, &errOut
	require.NoError(t, cmd.Start())
	_ = cmd.Wait() // The status tells.
	return out.String(), errOut.String(), cmd.ProcessState.ExitCode()
}

func TestTheProgramPrintsTheValue(t *testing.T) {
	addr := strings.Replace(startRedis(t).addr, "127.0.0.1", "localhost", 1)
	stdout, stderr, status := runProgram(t, "-addr", addr, "-value", "你好 %s")
	assert.Equal(t, "你好 %s\n", stdout)
	assert.Empty(t, stderr)
	assert.Zero(t, status)
}

func TestTheProgramNamesItsFailure(t *testing.T) {
	for cause, args := range map[string][]string{
		"Connection refused":    {"-addr", unusedAddr(t)},
		"deadline exceeded":     {"-addr", listen(t).Addr().String(), "-timeout", "20ms"},
		"missing port":          {"-addr", "127.0.0.1"},
		"the port is no number": {"-addr", "127.0.0.1:70000"},
	} {
		stdout, stderr, status := runProgram(t, args...)
		assert.Empty(t, stdout)
		assert.Contains(t, stderr, cause)
		assert.Equal(t, 1, status)
	}
}
