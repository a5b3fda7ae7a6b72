package uvtest

import (
	"context"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	childVariable = "UVGO_TEST_CHILD"
	childDeadline = 2 * time.Minute
)

// SelfArgs returns the command line that runs this test binary with args,
// through the emulator if it needs one.
func SelfArgs(args ...string) []string {
	line := append(strings.Fields(os.Getenv("UVGO_EXEC")), Must(os.Executable()))
	return append(line, args...)
}

// Self returns a command that runs this test binary with args. The process is
// killed when the test ends or after two minutes.
func Self(t testing.TB, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), childDeadline)
	t.Cleanup(cancel)
	line := SelfArgs(args...)
	return exec.CommandContext(ctx, line[0], line[1:]...)
}

// InChild reports whether this process was started by [Child] to run t.
func InChild(t testing.TB) bool { return os.Getenv(childVariable) == t.Name() }

// Child returns a command that runs just t in a new process.
func Child(t testing.TB) *exec.Cmd {
	levels := strings.Split(t.Name(), "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	cmd := Self(t, "-test.v", "-test.run="+strings.Join(levels, "/"))
	cmd.Env = append(os.Environ(), childVariable+"="+t.Name())
	return cmd
}

// Isolate runs body in a process of its own, with a deadline. It is for tests
// that change the whole process, or that crash or hang when they fail.
func Isolate(t *testing.T, body func()) {
	t.Helper()
	if InChild(t) {
		body()
		return
	}
	output, err := Child(t).CombinedOutput()
	require.NoError(t, err, "%s", output)
	if strings.Contains(string(output), "--- SKIP: "+t.Name()+" ") {
		t.Skipf("%s", output)
	}
	require.Contains(t, string(output), "--- PASS: "+t.Name()+" ")
}
