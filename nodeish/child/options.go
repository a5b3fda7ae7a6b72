package child

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"syscall"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// DefaultGracePeriod is how long a child has to end after its kill signal.
const DefaultGracePeriod = 3 * time.Second

// Options say how a child is started. The zero value has Node's defaults.
type Options struct {
	// Path, if set, is the program to run, and args[0] only its name.
	Path string
	// Env holds "NAME=value" entries, of which the last for each name counts. If
	// it is nil, the child gets os.Environ.
	Env []string
	// Dir is the working directory, or empty for this process's.
	Dir string
	// Stdio lists the child's descriptors from 0. Those from 0 to 2 that are zero or
	// left out are the null device. Nil means three pipes, or for [Fork], [Inherit].
	Stdio []uv.Stdio
	// Shell runs the one element of args as a command line of /bin/sh, or of cmd.exe
	// on Windows. Path names another shell. Keep untrusted text out of the line.
	Shell bool
	// KillSignal ends the child when its context does. Nil means SIGTERM.
	KillSignal os.Signal
	// GracePeriod counts from the end of the context, or from a failure of [Run]. After
	// it the child gets SIGKILL, and pipes that other processes still hold open are
	// closed. Zero means [DefaultGracePeriod], and a negative one waits without limit.
	GracePeriod time.Duration
	// UID and GID, if not nil, are the user and group to run as, on Unix.
	UID, GID *uint32
	// Detached gives the child a session of its own, or on Windows lets it outlive
	// this process. It keeps the loop alive until [Process.Unref].
	Detached bool
	// HideWindow keeps a Windows child from showing a window or console.
	HideWindow bool
	// VerbatimArgs joins the arguments on Windows without quoting them.
	VerbatimArgs bool
}

// Inherit returns an [Options.Stdio] that shares this process's standard input,
// output and error with the child.
func Inherit() []uv.Stdio {
	return []uv.Stdio{uv.StdioFrom(os.Stdin), uv.StdioFrom(os.Stdout), uv.StdioFrom(os.Stderr)}
}

func (o *Options) killSignal() os.Signal {
	if o.KillSignal == nil {
		return syscall.SIGTERM
	}
	return o.KillSignal
}

func (o *Options) gracePeriod() time.Duration {
	return min(cmp.Or(o.GracePeriod, DefaultGracePeriod), nodeish.MaxDelay)
}

func (o *Options) native(args []string) (uv.ProcessOptions, error) {
	native := uv.ProcessOptions{
		Args: args, Path: o.Path, Env: o.Env, Dir: o.Dir, Stdio: o.Stdio, UID: o.UID, GID: o.GID,
		Detached: o.Detached, HideWindow: o.HideWindow, VerbatimArgs: o.VerbatimArgs,
	}
	switch {
	case !o.Shell:
	case len(args) != 1: // joining them, as Node does, would turn arguments into commands
		return native, fmt.Errorf("child: a shell takes one command line, not %d arguments: %w", len(args), uv.EINVAL)
	case runtime.GOOS == "windows" && o.Path == "":
		native.Path = cmp.Or(os.Getenv("ComSpec"), "cmd.exe")
		native.Args, native.VerbatimArgs = []string{"cmd.exe", "/d", "/s", "/c", `"` + args[0] + `"`}, true
	default:
		native.Args = []string{cmp.Or(o.Path, "/bin/sh"), "-c", args[0]}
	}
	return native, nil
}
