//go:build unix

package main

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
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
	// libcurl would send even loopback's requests to the environment's proxy.
	if err := os.Setenv("no_proxy", "*"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// program returns a command that runs the test binary as the program.
func program(t *testing.T, args ...string) (cmd *exec.Cmd, stderr *strings.Builder) {
	self, err := os.Executable()
	require.NoError(t, err)
	cmd, stderr = exec.CommandContext(t.Context(), self, args...), &strings.Builder{}
	cmd.Env, cmd.Stderr = append(os.Environ(), mainVariable+"=1"), stderr
	return cmd, stderr
}

func TestTheProgramDownloads200FilesFromTheFileserver(t *testing.T) {
	var urls, want []string
	for url, content := range serveFiles(t, 200) {
		urls = append(urls, url)
		want = append(want, fmt.Sprintf("%x %d %s\n", sha256.Sum256(content), len(content), url))
	}
	cmd, stderr := program(t, urls...)
	stdout, err := cmd.Output()
	require.NoError(t, err, stderr)
	assert.ElementsMatch(t, want, slices.Collect(strings.Lines(string(stdout))))
}

func TestTheTimeoutCancelsWhatIsLeft(t *testing.T) {
	cmd, stderr := program(t, "-timeout", "50ms", newAwkwardServer(t).url+"/stall")
	assert.EqualError(t, cmd.Run(), "exit status 1")
	assert.Contains(t, stderr.String(), "/stall: context deadline exceeded")
}

func TestAnInterruptCancelsWhatIsLeft(t *testing.T) {
	server := newAwkwardServer(t)
	cmd, stderr := program(t, server.url+"/stall", server.url+"/ok")
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	line, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	assert.Contains(t, line, "/ok")

	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	assert.EqualError(t, cmd.Wait(), "exit status 1")
	assert.Contains(t, stderr.String(), "/stall: interrupt")
	assert.Contains(t, stderr.String(), "1 of 2 downloads failed")
}
