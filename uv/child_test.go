package uv_test

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

const roleArgument = "play-role"

// The children in these tests are the test binary, playing a role.
func init() {
	if len(os.Args) > 2 && os.Args[1] == roleArgument {
		syscall.Exit(playRole(os.Args[2], os.Args[3:])) // os.Exit would wait a second under -race
	}
}

func roleArgs(role string, args ...string) []string {
	return uvtest.SelfArgs(append([]string{roleArgument, role}, args...)...)
}

func playRole(role string, args []string) (exitCode int) {
	switch role {
	case "exit":
		return uvtest.Must(strconv.Atoi(args[0]))
	case "cat":
		uvtest.Must(io.Copy(os.Stdout, os.Stdin))
		fmt.Fprint(os.Stderr, "copied")
	case "print":
		fmt.Print(strings.Join(args, "|"))
	case "getenv":
		for _, name := range args {
			fmt.Printf("%s|", os.Getenv(name))
		}
	case "read":
		fmt.Print(string(uvtest.Must(os.ReadFile(args[0]))))
	case "numbers":
		for fd := range uvtest.Must(strconv.Atoi(args[0])) {
			file := os.NewFile(uintptr(fd), "output")
			uvtest.Must(fmt.Fprint(file, fd))
			check(file.Close())
		}
	case "loop-cat":
		playLoopCat()
	case "parent":
		playParent(args[0] == "detached")
	case "worker":
		playWorker()
	default:
		panic("unknown role " + role)
	}
	return 0
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// playLoopCat copies stdin to stdout on a loop.
func playLoopCat() {
	loop := uvtest.Must(uv.NewLoop())
	in, out := uvtest.Must(uv.AdoptStream(loop, os.Stdin)), uvtest.Must(uv.AdoptStream(loop, os.Stdout))
	check(in.ReadStart(func(p []byte, err error) {
		if err == nil {
			check(out.Write(p, check))
		}
	}))
	check(loop.Run())
	check(loop.Close())
}

// playParent hands its stdio to a child of its own, and exits.
func playParent(detached bool) {
	uvtest.Must(uv.Spawn(uvtest.Must(uv.NewLoop()), uv.ProcessOptions{
		Args: roleArgs("cat"), Stdio: []uv.Stdio{uv.StdioFrom(os.Stdin), uv.StdioFrom(os.Stdout)}, Detached: detached,
	}, nil))
}

// playWorker greets each connection that it is sent, or that a listener it is
// sent accepts, and sends a connection marked "r" back. It ends with its channel.
func playWorker() {
	loop := uvtest.Must(uv.NewLoop())
	inherited := uvtest.Must(uv.InheritedDescriptor(3))
	if _, err := uv.InheritedDescriptor(3); err == nil {
		panic("a descriptor was taken twice")
	}
	channel := uvtest.Must(uv.AdoptIPCPipe(loop, inherited))
	check(inherited.Close())
	greet := func(conn *uv.TCP, err error) {
		check(err)
		check(conn.Write(fmt.Append(nil, "hello from ", os.Getpid()), func(error) { conn.Close(nil) }))
	}
	check(channel.ReadStart(func(p []byte, err error) {
		if err != nil {
			loop.Stop()
		}
		for _, mark := range p {
			tcp := uvtest.Must(channel.ReceiveHandle()).(*uv.TCP)
			switch {
			case mark == 'r':
				check(channel.WriteHandle([]byte{mark}, tcp, check))
				tcp.Close(nil)
			case tcp.Readable():
				greet(tcp, nil)
			default:
				check(tcp.Listen(0, greet))
				check(channel.Write([]byte("l"), check))
			}
		}
	}))
	check(loop.Run())
	check(loop.Close())
}

// A child is a process that closes its handle when it exits.
type child struct {
	*uv.Process
	exits []uv.ExitStatus
}

func startChild(t *testing.T, loop *uv.Loop, options uv.ProcessOptions) *child {
	t.Helper()
	c := &child{}
	var err error
	c.Process, err = uv.Spawn(loop, options, func(status uv.ExitStatus) {
		c.exits = append(c.exits, status)
		c.Close(nil)
	})
	require.NoError(t, err)
	return c
}

// outputOf runs a child, which must succeed, and returns what it printed.
func outputOf(t *testing.T, options uv.ProcessOptions) string {
	t.Helper()
	loop := uvtest.NewLoop(t)
	options.Stdio = []uv.Stdio{{}, uv.StdioOutput(), uv.StdioOutput()}
	c := startChild(t, loop, options)
	stdout, stderr := readToEnd(t, c.Pipe(1)), readToEnd(t, c.Pipe(2))
	require.NoError(t, loop.Run())
	require.Equal(t, []uv.ExitStatus{{}}, c.exits, stderr)
	return stdout.String()
}
