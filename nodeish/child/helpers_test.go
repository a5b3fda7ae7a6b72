package child_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/child"
	"github.com/uvgo-dev/uvgo/uv"
)

// programs are what the test binary runs in place of the tests, after "play NAME".
var programs = map[string]func(args []string){
	"cat":  func([]string) { uvtest.Must(io.Copy(os.Stdout, os.Stdin)) },
	"head": func([]string) { uvtest.Must(io.CopyN(os.Stdout, os.Stdin, 5)) },
	"args": func(args []string) { fmt.Printf("%q", args) },
	"exit": func(args []string) {
		fmt.Print("out")
		fmt.Fprint(os.Stderr, "err")
		os.Exit(uvtest.Must(strconv.Atoi(args[0])))
	},
	"where": func([]string) { fmt.Print(os.Getenv("WORD"), " ", string(uvtest.Must(os.ReadFile("here")))) },
	"write": func(args []string) {
		file := map[string]*os.File{"stdout": os.Stdout, "stderr": os.Stderr}[args[0]]
		_, _ = file.Write(bytes.Repeat([]byte("x"), uvtest.Must(strconv.Atoi(args[1])))) // the parent may hang up
	},
	"wait": func(args []string) {
		if len(args) > 0 {
			signal.Ignore(syscall.SIGTERM)
		}
		fmt.Print("ready")
		uvtest.Must(io.Copy(io.Discard, os.Stdin))
	},
	"hang up": func([]string) {
		fmt.Print("out")
		os.Stdout.Close()
		os.Stderr.Close()
		uvtest.Must(io.Copy(io.Discard, os.Stdin))
	},
	// leave exits at once, and leaves its output to a process that copies descriptor 3.
	"leave": func([]string) {
		onLoop(func(rt *nodeish.Runtime) {
			stdio := []uv.Stdio{uv.StdioFrom(uvtest.Must(uv.InheritedDescriptor(3))), uv.StdioFrom(os.Stdout)}
			uvtest.Must(child.Spawn(rt, play("cat"), child.Options{Stdio: stdio, Detached: true})).Unref()
		})
	},
	// abandon leaves all its pipes to a process that lasts as long as its input, and stays
	// itself if it has an argument.
	"abandon": func(args []string) {
		signal.Ignore(syscall.SIGTERM)
		onLoop(func(rt *nodeish.Runtime) {
			stdio := append(child.Inherit(), uv.StdioFrom(uvtest.Must(uv.InheritedDescriptor(3))))
			uvtest.Must(child.Spawn(rt, play("wait"), child.Options{Stdio: stdio, Detached: true})).Unref()
		})
		if len(args) > 0 {
			uvtest.Must(io.Copy(io.Discard, os.Stdin))
		}
	},
	"forked": func([]string) { fmt.Print(child.Forked("echo"), child.Forked("grandparent")) },
}

func play(args ...string) []string { return uvtest.SelfArgs(append([]string{"play"}, args...)...) }

func onLoop(f func(rt *nodeish.Runtime)) {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		nodeish.Spawn(rt, func() error { f(rt); return nil })
	})
	if err != nil {
		log.Fatal(err)
	}
}

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "play" {
		programs[os.Args[2]](os.Args[3:])
		return
	}
	for role, main := range roles {
		if child.Forked(role) {
			onLoop(main)
			return
		}
	}
	// Under the race detector each child would otherwise take a second to exit.
	if err := os.Setenv("GORACE", strings.TrimSpace(os.Getenv("GORACE")+" atexit_sleep_ms=0")); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

func spawn(rt *nodeish.Runtime, args ...string) *child.Process {
	return uvtest.Must(child.Spawn(rt, play(args...), child.Options{}))
}

func await[T any](p *nodeish.Promise[T]) T { return uvtest.Must(p.Await()) }

func exited(rt *nodeish.Runtime, p *child.Process) *nodeish.Promise[uv.ExitStatus] {
	status, resolve, _ := nodeish.NewPromise[uv.ExitStatus](rt)
	p.OnExit(resolve)
	return status
}

func skipUnlessForks(t *testing.T) {
	uvtest.SkipOnQEMU(t, "a program cannot start itself without the emulator")
}
