package child

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// forkVariable is the environment variable that gives a forked child its channel and
// role, as "DESCRIPTOR:ROLE".
const forkVariable = "UVGO_FORK"

// ErrNoParent means that [Fork] did not start this process, or that [Parent] has
// been called before.
var ErrNoParent = errors.New("child: there is no channel to a parent, or it has been taken")

// inherited is what Fork passed to this process, or nil. It is taken at start-up, so
// that this process's own children do not inherit it.
var inherited = takeInheritance()

type inheritance struct {
	role    string
	channel *uv.Descriptor
	err     error
	taken   atomic.Bool
}

func takeInheritance() *inheritance {
	descriptor, role, ok := strings.Cut(os.Getenv(forkVariable), ":")
	number, err := strconv.Atoi(descriptor)
	if !ok || err != nil {
		return nil
	}
	channel, err := uv.InheritedDescriptor(number)
	return &inheritance{role: role, channel: channel, err: errors.Join(err, os.Unsetenv(forkVariable))}
}

// Fork starts this program again, or [Options.Path], with args after its name and with a
// channel that sends S and receives R. role tells the child what to do, as a module's
// path does in Node. The child's main function must check for it with [Forked], and then
// call [Parent]. In all else Fork is like [Spawn].
func Fork[S, R any](rt *nodeish.Runtime, role string, args []string, options Options) (*Process, *Channel[S, R], error) {
	switch {
	case options.Shell:
		return nil, nil, fmt.Errorf("child: Fork cannot use a shell: %w", uv.EINVAL)
	case Forked(role) && !inherited.taken.Load(): // or a forgotten check would fork without end
		return nil, nil, fmt.Errorf("child: this process was itself forked as %q; ask Forked, and call Parent: %w", role, uv.EINVAL)
	case options.Path == "":
		var err error
		if options.Path, err = os.Executable(); err != nil {
			return nil, nil, fmt.Errorf("child: find this program: %w", err)
		}
	}
	if options.Stdio == nil {
		options.Stdio = Inherit()
	}
	if options.Env == nil {
		options.Env = os.Environ()
	}
	fd := max(3, len(options.Stdio))
	stdio := make([]uv.Stdio, fd)
	copy(stdio, options.Stdio)
	options.Stdio = append(stdio, uv.StdioIPC())
	options.Env = append(slices.Clip(options.Env), fmt.Sprintf("%s=%d:%s", forkVariable, fd, role))

	p, err := spawn(rt, append([]string{options.Path}, args...), &options, fd)
	if err != nil {
		return nil, nil, err
	}
	c := newChannel[S, R](rt, p.handle.Pipe(fd), p.closeIfDone)
	p.channel = c
	c.Ref()
	return p, c, nil
}

// Forked reports whether [Fork] started this process for role. Any goroutine may
// call it.
func Forked(role string) bool { return inherited != nil && inherited.role == role }

// Parent returns this process's end of the channel that [Fork] made, whose types
// are the parent's, swapped. It may be called once. The channel keeps the loop alive
// only while something listens or waits for a message or for the disconnect.
func Parent[S, R any](rt *nodeish.Runtime) (*Channel[S, R], error) {
	if inherited == nil || inherited.taken.Swap(true) {
		return nil, ErrNoParent
	}
	if inherited.err != nil {
		return nil, inherited.err
	}
	defer inherited.channel.Close()
	pipe, err := uv.AdoptIPCPipe(rt.Loop(), inherited.channel)
	if err != nil {
		return nil, err
	}
	return newChannel[S, R](rt, pipe, func() {}), nil
}
