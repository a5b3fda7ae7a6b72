package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

// passes runs a script of testdata/processes, which prints "ok" after its last assertion.
func passes(t *testing.T, script string, flags ...string) {
	t.Helper()
	path := uvtest.Must(filepath.Abs(filepath.Join("testdata", "processes", script+".js")))
	t.Chdir(uvtest.TempDir(t))
	allowChildren(t)
	var stdout, stderr strings.Builder
	args := append(append([]string{"jsrun"}, flags...), path)
	assert.Zero(t, run(args, os.Stdin, &stdout, &stderr), stderr.String())
	assert.Equal(t, "ok\n", stdout.String(), stderr.String())
}

func skipUnlessAnyHandleCanBeSent(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("Windows passes only TCP sockets")
	}
}

func TestForkExamples(t *testing.T) {
	for _, script := range []string{"fork_abort", "fork_advanced", "fork_denied", "fork_server", "fork_sockets"} {
		t.Run(script, func(t *testing.T) { passes(t, script) })
	}
	t.Run("fork_datagrams", func(t *testing.T) {
		skipUnlessAnyHandleCanBeSent(t)
		passes(t, "fork_datagrams")
	})
}

func TestCluster(t *testing.T) {
	for _, policy := range []string{"rr", "none"} {
		t.Setenv("NODE_CLUSTER_SCHED_POLICY", policy)
		for _, script := range []string{"cluster_http", "cluster_lifecycle", "cluster_ports"} {
			t.Run(policy+"/"+script, func(t *testing.T) { passes(t, script) })
		}
		t.Run(policy+"/cluster_unix", func(t *testing.T) {
			skipUnlessAnyHandleCanBeSent(t)
			passes(t, "cluster_unix")
		})
		t.Run(policy+"/cluster_denied", func(t *testing.T) {
			passes(t, "cluster_denied", "--allow-child-process", "--allow-env", "--allow-fs-read=*")
		})
	}
}

func TestAWorkerNeedsTheGrantOfChildProcesses(t *testing.T) {
	t.Setenv("NODE_UNIQUE_ID", "1")
	t.Setenv("NODE_CHANNEL_FD", "3")
	const code = `
		const cluster = require('cluster');
		cluster.setupPrimary({ exec: 'worker.js' });
		try { cluster.fork() } catch (error) { console.log(cluster.isWorker, error.code) }`
	var stdout, stderr strings.Builder
	assert.Zero(t, run([]string{"jsrun", "--allow-env", "-e", code}, os.Stdin, &stdout, &stderr), stderr.String())
	assert.Equal(t, "false ERR_ACCESS_DENIED\n", stdout.String())
}
