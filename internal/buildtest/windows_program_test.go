//go:build buildtest && linux

package buildtest

import (
	"bufio"
	"crypto/sha256"
	"debug/pe"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWindowsFileServerGivesCurlALargeFile(t *testing.T) {
	t.Parallel()
	repo := repository(t)
	sh := repo.in(t.TempDir())
	require.NoError(t, os.Mkdir(sh.path("my 文件"), 0o755))
	file, err := os.Create(sh.path("my 文件/big.bin"))
	require.NoError(t, err)
	want := sha256.New()
	_, err = io.CopyN(io.MultiWriter(file, want), rand.NewChaCha8([32]byte{}), 100<<20)
	require.NoError(t, err)
	require.NoError(t, file.Close())

	server := sh.command(t, repo.path("build.sh"), "--target", "windows/amd64",
		"run", "fileserver", "-addr", "127.0.0.1:0", "-dir", "my 文件")
	server.Stderr = t.Output()
	stdout, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() { assert.EqualError(t, server.Wait(), "signal: killed", "it serves until the test ends") })
	line, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	address, ok := strings.CutPrefix(strings.TrimSpace(line), "listening on ")
	require.True(t, ok, line)

	got := sha256.New()
	curl := sh.command(t, "curl", "--silent", "--show-error", "--fail", "--noproxy", "*", "--max-time", "120",
		"http://"+address+"/big.bin")
	curl.Stdout, curl.Stderr = got, t.Output()
	require.NoError(t, curl.Run())
	assert.Equal(t, want.Sum(nil), got.Sum(nil))

	assertNeedsOnlyWindows(t, repo.path("bin/windows_amd64/fileserver.exe"))
}

// assertNeedsOnlyWindows checks that a program imports no DLL of libuv's or MinGW's.
func assertNeedsOnlyWindows(t *testing.T, program string) {
	partOfWindows := strings.Fields("advapi32 dbghelp iphlpapi kernel32 msvcrt ole32 psapi shell32 user32 userenv ws2_32")
	file, err := pe.Open(program)
	require.NoError(t, err)
	defer file.Close()
	symbols, err := file.ImportedSymbols()
	require.NoError(t, err)
	require.Contains(t, symbols, "CreateIoCompletionPort:KERNEL32.dll")
	for _, symbol := range symbols {
		_, dll, _ := strings.Cut(strings.ToLower(symbol), ":")
		assert.Contains(t, partOfWindows, strings.TrimSuffix(dll, ".dll"), "%s imports %s", filepath.Base(program), symbol)
	}
}
