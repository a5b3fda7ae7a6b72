//go:build linux

// Package server starts a contender on one core and reads what it has used.
package server

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// FreeAddr stands in a command line for a free address on loopback.
const FreeAddr = "{addr}"

const readyPrefix = "listening on "

// A Server is a running contender.
type Server struct {
	Addr   netip.AddrPort
	cmd    *exec.Cmd
	stdin  io.Writer
	stdout *bufio.Scanner
}

// Pinned returns a command that runs on the given cores and dies with the harness.
func Pinned(cores []int, line []string) *exec.Cmd {
	var list []string
	for _, core := range cores {
		list = append(list, strconv.Itoa(core))
	}
	cmd := exec.Command("taskset", append([]string{"-c", strings.Join(list, ",")}, line...)...)
	cmd.Stderr = os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

// StartPiped starts cmd, and returns its input and its output.
func StartPiped(cmd *exec.Cmd) (io.WriteCloser, io.Reader, error) {
	stdin, errIn := cmd.StdinPipe()
	stdout, errOut := cmd.StdoutPipe()
	if err := errors.Join(errIn, errOut); err != nil {
		return nil, nil, err
	}
	return stdin, stdout, cmd.Start()
}

// Start runs line on core and waits until it has printed its address and listens.
func Start(core int, line []string) (*Server, error) {
	cmd := Pinned([]int{core}, line)
	cmd.SysProcAttr.Setpgid = true // so that Stop reaches its workers
	for i, arg := range cmd.Args {
		if arg == FreeAddr {
			addr, err := unusedAddr()
			if err != nil {
				return nil, err
			}
			cmd.Args[i] = addr.String()
		}
	}
	stdin, stdout, err := StartPiped(cmd)
	if err != nil {
		return nil, err
	}
	s := &Server{cmd: cmd, stdin: stdin, stdout: bufio.NewScanner(stdout)}
	for s.stdout.Scan() {
		if text, ok := strings.CutPrefix(s.stdout.Text(), readyPrefix); ok {
			if s.Addr, err = netip.ParseAddrPort(text); err == nil && s.accepts() {
				return s, nil
			}
		}
	}
	s.Stop()
	return nil, fmt.Errorf("%s did not begin to listen", line[0])
}

// accepts waits for a server that prints its address a moment early.
func (s *Server) accepts() bool {
	for start := time.Now(); time.Since(start) < 10*time.Second; time.Sleep(time.Millisecond) {
		if conn, err := net.Dial("tcp", s.Addr.String()); err == nil {
			return conn.Close() == nil
		}
	}
	return false
}

// unusedAddr returns a loopback address that was free a moment ago.
func unusedAddr() (netip.AddrPort, error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return netip.AddrPort{}, err
	}
	addr, err := netip.ParseAddrPort(listener.Addr().String())
	return addr, errors.Join(err, listener.Close())
}

// Stop kills the server, with its children, and waits for it.
func (s *Server) Stop() {
	_ = syscall.Kill(-s.cmd.Process.Pid, syscall.SIGKILL) // it may have ended already
	_ = s.cmd.Wait()                                      // reports only the kill
}
