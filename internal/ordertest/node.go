package ordertest

import (
	"bufio"
	"embed"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

//go:embed harness
var harness embed.FS

// Nodes returns the programs named in UVGO_NODES, or else the node on the PATH.
// It skips the test if there is none, or if the harness cannot work here.
func Nodes(t testing.TB) []string {
	t.Helper()
	skipUnlessNative(t)
	if runtime.GOOS != "linux" || strconv.IntSize != 64 {
		t.Skip("node's clock can be controlled only on 64-bit Linux; the recorded traces stand in")
	}
	if named := filepath.SplitList(os.Getenv("UVGO_NODES")); len(named) > 0 {
		return named
	}
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("node is not installed; the recorded traces stand in")
	}
	return []string{"node"}
}

func skipUnlessNative(t testing.TB) {
	t.Helper()
	host, _ := exec.Command("go", "env", "GOHOSTOS", "GOHOSTARCH").Output() // empty under Wine
	if strings.Join(strings.Fields(string(host)), "/") != runtime.GOOS+"/"+runtime.GOARCH {
		t.Skip("under an emulator, the machine's own tools are out of reach")
	}
}

// A Node is a real node that runs one program after another, each in a process
// forked from it.
type Node struct {
	// Version is what node --version prints.
	Version string

	t         testing.TB
	path, dir string
	requests  io.Writer
	answers   *bufio.Scanner
}

// StartNode starts the node at path, and ends it with the test.
func StartNode(t testing.TB, path string) *Node {
	t.Helper()
	version, err := exec.Command(path, "--version").Output()
	require.NoError(t, err, path)
	n := &Node{Version: strings.TrimSpace(string(version)), t: t, path: path, dir: t.TempDir()}
	require.NoError(t, os.CopyFS(n.dir, harness))
	compile := exec.Command("cc", "-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", "-o", "preload.so", "harness/preload.c", "-ldl")
	compile.Dir = n.dir
	output, err := compile.CombinedOutput()
	require.NoError(t, err, "%s", output)

	server := n.command("serve")
	requests, err := server.StdinPipe()
	require.NoError(t, err)
	answers, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() {
		requests.Close()
		answers.Close()
		require.NoError(t, server.Wait())
	})
	n.requests, n.answers = requests, bufio.NewScanner(answers)
	return n
}

// nodeFlags keep V8 from using threads, which a forked child lacks, and from
// collecting garbage, whose tasks run on the loop and are followed by a checkpoint.
var nodeFlags = []string{"--no-warnings", "--single-threaded", "--min-semi-space-size=8", "--no-minor-gc-task", "--no-memory-reducer"}

func (n *Node) command(args ...string) *exec.Cmd {
	cmd := exec.Command(n.path, slices.Concat(nodeFlags, []string{"harness/main.js", "program.js"}, args)...)
	cmd.Dir = n.dir
	cmd.Env = append(os.Environ(), "LD_PRELOAD=./preload.so", "UV_THREADPOOL_SIZE=1", "UV_USE_IO_URING=0", "NODE_OPTIONS=")
	return cmd
}

func (n *Node) load(p *Program) {
	// Some file systems flush a file that is truncated and written again.
	path := filepath.Join(n.dir, "program.js")
	require.NoError(n.t, os.RemoveAll(path))
	require.NoError(n.t, os.WriteFile(path, []byte(p.JavaScript()), 0o600))
}

// Run returns the trace of p. A negative status is the signal that ended it.
func (n *Node) Run(p *Program) Trace {
	n.t.Helper()
	n.load(p)
	_, err := n.requests.Write([]byte{0})
	require.NoError(n.t, err)
	var lines []string
	for n.answers.Scan() {
		if lines = append(lines, n.answers.Text()); strings.HasPrefix(n.answers.Text(), "status=") {
			return Trace(strings.Join(lines, " "))
		}
	}
	require.Fail(n.t, "node ended unasked", "%s: %v", n.path, n.answers.Err())
	return ""
}
