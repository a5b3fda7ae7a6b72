package nodefs_test

import (
	"context"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

// An operation starts something with one or two paths, and returns a function that awaits it.
type operation func(rt *nodeish.Runtime, a, b string) (wait func() error)

func operationOf[T any](start func(rt *nodeish.Runtime, a, b string) *nodeish.Promise[T]) operation {
	return func(rt *nodeish.Runtime, a, b string) func() error {
		p := start(rt, a, b)
		return func() error { return reason(p) }
	}
}

func onePath[T any](start func(*nodeish.Runtime, string) *nodeish.Promise[T]) operation {
	return operationOf(func(rt *nodeish.Runtime, a, _ string) *nodeish.Promise[T] { return start(rt, a) })
}

type (
	loop = *nodeish.Runtime
	void = *nodeish.Promise[nodeish.Void]
)

// operations holds the Go form of each operation in testdata/failures.js.
var operations = map[string]operation{
	"readFile": onePath(nodefs.ReadFile), "stat": onePath(nodefs.Stat), "lstat": onePath(nodefs.Lstat),
	"statfs": onePath(nodefs.Statfs), "readdir": onePath(nodefs.ReadDir), "rmdir": onePath(nodefs.Rmdir),
	"unlink": onePath(nodefs.Unlink), "readlink": onePath(nodefs.Readlink), "realpath": onePath(nodefs.Realpath),
	"mkdtemp": onePath(nodefs.MkdirTemp), "removeAll": onePath(nodefs.RemoveAll),
	"rename": operationOf(nodefs.Rename), "link": operationOf(nodefs.Link),

	"writeFile":  onePath(func(rt loop, a string) void { return nodefs.WriteFile(rt, a, []byte("x"), 0o644) }),
	"appendFile": onePath(func(rt loop, a string) void { return nodefs.AppendFile(rt, a, []byte("x"), 0o644) }),
	"mkdir":      onePath(func(rt loop, a string) void { return nodefs.Mkdir(rt, a, 0o755) }),
	"mkdirAll":   onePath(func(rt loop, a string) void { return nodefs.MkdirAll(rt, a, 0o755) }),
	"access":     onePath(func(rt loop, a string) void { return nodefs.Access(rt, a, uv.AccessExists) }),
	"chmod":      onePath(func(rt loop, a string) void { return nodefs.Chmod(rt, a, 0o700) }),
	"utimes":     onePath(func(rt loop, a string) void { return nodefs.Chtimes(rt, a, time.Unix(1, 0), time.Unix(1, 0)) }),
	"symlink":    operationOf(func(rt loop, a, b string) void { return nodefs.Symlink(rt, a, b, 0) }),
	"copyFile":   operationOf(func(rt loop, a, b string) void { return nodefs.CopyFile(rt, a, b, 0) }),
	"copyNew":    operationOf(func(rt loop, a, b string) void { return nodefs.CopyFile(rt, a, b, uv.CopyExclusive) }),
	"create": onePath(func(rt loop, a string) *nodeish.Promise[*nodefs.File] {
		return nodefs.Open(rt, a, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	}),
	"pipe": operationOf(func(rt loop, a, b string) void {
		return stream.Pipe(nodefs.NewWriteStream(rt, b, nodefs.WriteOptions{}), nodefs.NewReadStream(rt, a, nodefs.ReadOptions{}))
	}),
}

// Each line is a code, and a call that fails with it.
const (
	portableFailures = `ENOENT readFile missing
EISDIR readFile full
ENOENT stat missing
ENOENT lstat missing
ENOENT readdir missing
ENOTDIR readdir file
ENOENT rmdir missing
ENOTEMPTY rmdir full
ENOENT unlink missing
ENOENT realpath missing
ENOENT mkdtemp missing/a
ENOENT rename missing new
ENOENT link missing new
EEXIST link file full/a
ENOENT writeFile missing/a
ENOENT appendFile missing/a
EEXIST mkdir full
ENOENT mkdir missing/a
EEXIST mkdirAll file
ENOTDIR mkdirAll file/a/b
ENOENT access missing
ENOENT chmod missing
ENOENT utimes missing
ENOENT copyFile missing file
EEXIST copyNew file full/a
EEXIST create file
ENOENT pipe missing out
ENOENT pipe file missing/a`
	linuxFailures = `ENOTDIR readFile file/a
ELOOP readFile loop
ENOENT stat dangling
ENOENT statfs missing
ENOTDIR rmdir file
EISDIR unlink full
EINVAL readlink file
ELOOP realpath loop
ENOTDIR removeAll file/a
EISDIR rename file full
ENOTDIR rename full file
EINVAL rename full full/inside
ENOTEMPTY rename empty full
EPERM link full new
EISDIR writeFile full
EISDIR appendFile full
ELOOP mkdirAll loop/a
EEXIST symlink missing file
EISDIR copyFile full new
EISDIR copyFile file full
EEXIST create dangling
EISDIR pipe full out
EISDIR pipe file full`
)

func TestFailuresAreNodes(t *testing.T) {
	at, table := tree(t, "file", "full/a", "empty/"), portableFailures
	if runtime.GOOS == "linux" {
		table += "\n" + linuxFailures
		require.NoError(t, os.Symlink("loop", at("loop")))
		require.NoError(t, os.Symlink("missing", at("dangling")))
	}
	async(t, func(rt *nodeish.Runtime) {
		for line := range strings.Lines(table) {
			words := strings.Fields(line)
			a, b := at(words[2]), at(words[len(words)-1])
			err := operations[words[1]](rt, a, b)()
			assert.Equal(t, words[0], codeOf(err), line)
			assert.ErrorContains(t, err, at(""), line)
		}
	})
	assert.Equal(t, "file", contentsOf(at("file")))
	t.Run("live node", func(t *testing.T) {
		uvtest.SkipOnWindows(t, "the table was checked against Node on Linux")
		cmd := nodetrace.Tool(t, "node", "testdata/failures.js", at(""), table)
		assert.Equal(t, table+"\n", string(uvtest.Must(cmd.Output())))
	})
}

func TestEveryOperationRefusesANULByte(t *testing.T) {
	at := tree(t)
	async(t, func(rt *nodeish.Runtime) {
		for name, call := range operations {
			assert.ErrorIs(t, call(rt, at("a\x00"), at("b\x00"))(), fs.ErrInvalid, name)
		}
	})
}

// The causes are errors that some operations forgive when the system gives them.
func TestEveryOperationRejectsWithItsContextsCause(t *testing.T) {
	for _, cause := range []error{context.Canceled, uv.ENOENT, uv.EEXIST} {
		for _, early := range []bool{true, false} {
			at := tree(t, "file")
			async(t, func(rt *nodeish.Runtime) {
				for name, call := range operations {
					if !early && name != "removeAll" && name != "mkdirAll" {
						continue // one step may finish before the loop hears of the context
					}
					ctx, cancel := context.WithCancelCause(t.Context())
					if early {
						cancel(cause)
					}
					var wait func() error
					rt.RunWith(ctx, func() { wait = call(rt, at("a/b"), at("new")) })
					cancel(cause)
					assert.Equal(t, cause, wait(), name)
				}
			})
		}
	}
}
