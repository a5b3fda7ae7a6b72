package websocket_test

import (
	"bufio"
	"crypto/x509"
	"encoding/pem"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

// nodes returns the releases of Node.js to test with, the newest last.
func nodes(t *testing.T) []string {
	if !uvtest.Full() || os.Getenv("UVGO_EXEC") != "" {
		t.Skip("it needs ./build.sh test --full, on this machine's own system")
	}
	programs := filepath.SplitList(os.Getenv("UVGO_NODES"))
	require.NotEmpty(t, programs, "UVGO_NODES")
	return programs
}

// script returns a command for testdata/echo.js, which can serve and trust identity.
func script(t *testing.T, node string, args ...string) *exec.Cmd {
	file := filepath.Join(t.TempDir(), "identity.pem")
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: identity.Certificate[0]})
	key := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: uvtest.Must(x509.MarshalPKCS8PrivateKey(identity.PrivateKey))})
	assert.NoError(t, os.WriteFile(file, append(certificate, key...), 0o600))
	// Node 20 has its own client only behind this flag.
	cmd := exec.CommandContext(t.Context(), node, append([]string{"--experimental-websocket", "--no-warnings", "testdata/echo.js"}, args...)...)
	cmd.Env = append(os.Environ(), "NODE_EXTRA_CA_CERTS="+file, "NODE_PATH="+filepath.Join(os.Getenv("UVGO_NPM"), "node_modules"))
	cmd.Stderr = os.Stderr
	return cmd
}

func nodeClient(node, role string) func(*testing.T, string) {
	return func(t *testing.T, url string) {
		output, err := script(t, node, role, url).Output()
		assert.NoError(t, err)
		assert.Regexp(t, `^closed with 400[01], cleanly: true\n$`, string(output))
	}
}

func TestNodesOwnClient(t *testing.T) {
	for i, node := range nodes(t) {
		t.Run(strconv.Itoa(i), func(t *testing.T) { testOurServer(t, nodeClient(node, "own-client")) })
	}
}

func TestWsAsClient(t *testing.T) {
	all := nodes(t)
	testOurServer(t, nodeClient(all[len(all)-1], "ws-client"))
}

func TestWsAsServer(t *testing.T) {
	all := nodes(t)
	testOurClient(t, func(t *testing.T, secure bool) string {
		cmd := script(t, all[len(all)-1], "ws-server", strconv.FormatBool(secure))
		output := bufio.NewReader(uvtest.Must(cmd.StdoutPipe()))
		require.NoError(t, cmd.Start())
		t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it by then
		return "127.0.0.1:" + strings.TrimSpace(uvtest.Must(output.ReadString('\n')))
	})
}
