//go:build linux

package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/uvgo-dev/uvgo/bench/internal/server"
)

// goProgram builds the main package in a folder, which is given from bench/ and may
// belong to another module.
func goProgram(folder string, args ...string) preparer {
	return func(h *harness) ([]string, error) {
		source := filepath.Join(h.checkout, "bench", folder)
		if _, err := os.Stat(source); err != nil {
			return nil, fmt.Errorf("%w: %w", errNoProgram, err)
		}
		// The path is the same for every benchmark, so each program is built once.
		binary := filepath.Join(h.scratch, "go", url.PathEscape(source), filepath.Base(folder))
		line := append([]string{binary}, args...)
		if _, err := os.Stat(binary); err == nil {
			return line, nil
		}
		return line, build("go", "-C", source, "build", "-o", binary)
	}
}

var errNoProgram = errors.New("the checkout lacks the program")

// example builds one of uvgo's examples, which are measured as they stand.
func example(name string, args ...string) preparer {
	return goProgram("../examples/"+name, args...)
}

// peer makes a contender of the Go program in a folder of peers.
func peer(name, folder string, args ...string) contender {
	return contender{name: name, prepare: goProgram("./peers/"+folder, args...)}
}

// cProgram builds a file of peers/c against the libuv that the Go programs use.
func cProgram(name string, args ...string) preparer {
	return func(h *harness) ([]string, error) {
		binary := filepath.Join(h.scratch, "c-"+name)
		line := slices.Concat(
			[]string{cmp.Or(os.Getenv("CC"), "cc"), "-O2", "-D_GNU_SOURCE", "-o", binary, "peers/c/" + name + ".c"},
			splitFlags(os.Getenv("CGO_CFLAGS")), splitFlags(os.Getenv("CGO_LDFLAGS")),
			[]string{"-luv", "-lpthread", "-ldl", "-lrt"})
		return append([]string{binary}, args...), build(line...)
	}
}

func node() string { return cmp.Or(os.Getenv("UVGO_NODE"), "node") }

// nodeProgram runs a script of peers/node.
func nodeProgram(name string, args ...string) preparer {
	return func(*harness) ([]string, error) {
		script, err := filepath.Abs("peers/node/" + name + ".js")
		return append([]string{node(), script}, args...), err
	}
}

// nginx runs one worker, in a role that peers/nginx knows.
func nginx(role, subject string) preparer {
	return func(h *harness) ([]string, error) {
		return goProgram("./peers/nginx", h.scratch, server.FreeAddr, role, subject)(h)
	}
}

// redis runs a redis-server with persistence off.
func redis(h *harness) ([]string, error) {
	return goProgram("./peers/redis", h.scratch, server.FreeAddr)(h)
}

var flagPattern = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)

// splitFlags splits as the go command does: at spaces, except inside quotes.
func splitFlags(list string) []string {
	flags := flagPattern.FindAllString(list, -1)
	for i := range flags {
		flags[i] = strings.Trim(flags[i], `"'`)
	}
	return flags
}

func build(line ...string) error {
	if output, err := exec.Command(line[0], line[1:]...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", strings.Join(line, " "), err, output)
	}
	return nil
}
