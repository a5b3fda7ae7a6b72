package uv_test

import (
	"context"
	"io/fs"
	"math"
	"net/netip"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

// Whatever the script says, the arguments made here stay within the rig: its
// folder, its own sockets on loopback, its own children and the name localhost.

// loopFunctions is every function that takes a loop. A test keeps it complete.
var loopFunctions = []any{
	uv.NewTimer, uv.NewIdle, uv.NewPrepare, uv.NewCheck, uv.NewAsync, uv.NewSignal, uv.NewTCP, uv.NewUDP,
	uv.NewPipe, uv.NewIPCPipe, uv.NewPipePair, uv.NewSocketPair, uv.NewPoll, uv.NewPollFD, uv.NewFSEvent, uv.NewFSPoll, uv.Spawn,
	uv.AdoptTCP, uv.AdoptUDP, uv.AdoptPipe, uv.AdoptIPCPipe, uv.AdoptTTY, uv.AdoptStream, uv.AdoptFile,
	uv.Open, uv.CreateTemp, uv.OpenDir, uv.ReadDir, uv.ReadFile, uv.Stat, uv.Lstat, uv.Statfs, uv.Access,
	uv.Unlink, uv.Mkdir, uv.MkdirTemp, uv.Rmdir, uv.Rename, uv.CopyFile, uv.Link, uv.Symlink, uv.Readlink, uv.Realpath,
	uv.Chmod, uv.Chown, uv.Lchown, uv.Chtimes, uv.Lchtimes,
	uv.QueueWork, uv.Random, uv.GetAddrInfo, uv.GetNameInfo,
}

func loopFunction(index int) (declaration, reflect.Value) {
	f := reflect.ValueOf(loopFunctions[index])
	return declarations()[filepath.Ext(runtime.FuncForPC(f.Pointer()).Name())[1:]], f
}

func (r *rig) arguments(d declaration, f reflect.Value, owner any) []reflect.Value {
	args := make([]reflect.Value, f.Type().NumIn())
	for i := range args {
		t := f.Type().In(i)
		args[i] = reflect.New(t).Elem()
		// An empty prefix would name the working directory.
		if r.zeroArguments && d.params[i] != "prefix" {
			continue
		}
		if value := r.argument(d.params[i], t, owner); value != nil {
			args[i].Set(reflect.ValueOf(value).Convert(t))
		}
	}
	return args
}

func (r *rig) argument(name string, t reflect.Type, owner any) any {
	switch reflect.New(t).Interface().(type) {
	case **uv.Loop:
		return r.loop
	case *context.Context:
		return oneOf(r, context.Background(), nil)
	case *[]byte:
		return r.bytes()
	case *[][]byte:
		return [][]byte{r.bytes(), nil, r.bytes()}[r.choose(4):]
	case *time.Duration:
		return oneOf(r, time.Millisecond, 0, -1, time.Second, math.MaxInt64, math.MinInt64)
	case *time.Time:
		return oneOf(r, time.Unix(1e9, 0), time.Time{}, time.Unix(-1, 0), time.Unix(1<<40, 0))
	case *fs.FileMode:
		return oneOf[fs.FileMode](r, 0o700, 0o755, 0o700|fs.ModeType)
	case *os.Signal:
		return r.signal(owner)
	case *netip.AddrPort:
		return r.address(name, owner)
	case *netip.Addr:
		return oneOf(r, uvtest.AnyPort.Addr(), netip.IPv6Loopback(), netip.IPv6Loopback().WithZone("none"))
	case *[]uv.BindOption:
		return oneOf(r, nil, []uv.BindOption{uv.IPv6Only}, []uv.BindOption{uv.ReuseAddr}, []uv.BindOption{uv.ReusePort}, []uv.BindOption{255})
	case *[]uv.Datagram:
		return slices.Repeat([]uv.Datagram{{Data: r.bytes(), To: r.address("to", owner)}}, oneOf(r, 2, 0, 45))
	case *uv.Membership:
		loopback := uvtest.AnyPort.Addr()
		return uv.Membership{Group: oneOf(r, netip.MustParseAddr("239.255.0.1"), loopback), Interface: loopback, Source: oneOf(r, netip.Addr{}, loopback)}
	case *uv.AddrHints:
		return uv.AddrHints{IPVersion: oneOf(r, 4, 5), UDP: oneOf(r, false, true), Passive: oneOf(r, false, true)}
	case *uv.NameHints:
		return uv.NameHints{NumericHost: true, NumericService: oneOf(r, true, false)}
	case *uv.ProcessOptions:
		return r.processOptions()
	case **os.File:
		return oneOf(r, r.osFile(), nil)
	case *syscall.Conn:
		return r.conn()
	case *uv.Handle, *uv.Stream, **uv.File:
		return r.objectOf(t)
	}

	switch t.Kind() {
	case reflect.Func:
		if r.choose(8) == 7 {
			return nil
		}
		// rig.call replaces all but a work function.
		return reflect.MakeFunc(t, func([]reflect.Value) []reflect.Value { return []reflect.Value{reflect.Zero(t.Out(0))} }).Interface()
	case reflect.Bool:
		return oneOf(r, name != "recursive", name == "recursive")
	case reflect.String:
		return r.text(name)
	case reflect.Uintptr:
		return r.fd()
	case reflect.Int64:
		return oneOf[int64](r, 1, 0, 5000, -1, math.MinInt64)
	case reflect.Int, reflect.Uint, reflect.Uint8:
		return r.number(name)
	}
	require.Fail(r.t, "teach the rig to make this argument", "%s %v", name, t)
	return nil
}

func (r *rig) bytes() []byte { return make([]byte, oneOf(r, 10, 0, 1, 3000, 65507, 300_000)) }

func (r *rig) number(name string) int {
	switch name {
	case "uid", "gid":
		return oneOf(r, -1, -2)
	case "flag":
		return oneOf(r, os.O_RDWR|os.O_CREATE, os.O_RDONLY, os.O_WRONLY|os.O_APPEND, os.O_RDWR|os.O_TRUNC, -1)
	}
	return oneOf(r, 1, 0, 2, 3, 20, 70_000, -1, math.MaxInt, math.MinInt)
}

func (r *rig) text(name string) string {
	switch name {
	case "host":
		return oneOf(r, "127.0.0.1", "localhost", "", "localhost\x00")
	case "service":
		return oneOf(r, "80", "", "-1")
	case "name":
		return r.pipeName(oneOf(r, "fresh", "listener", "bound", "nul\x00", strings.Repeat("long", 80)))
	}
	return r.path(oneOf(r, "file", "new", "dir", "dir/file", "dir/new", "missing/file", "nul\x00", strings.Repeat("long", 80)))
}

// path names something in the rig's folder, which holds file, dir and dir/file.
func (r *rig) path(name string) string {
	if r.dir == "" {
		r.dir = uvtest.TempDir(r.t)
		require.NoError(r.t, os.Mkdir(filepath.Join(r.dir, "dir"), 0o700))
		for _, file := range []string{"file", "dir/file"} {
			require.NoError(r.t, os.WriteFile(filepath.Join(r.dir, file), []byte("some text"), 0o600))
		}
	}
	return filepath.Join(r.dir, name)
}

func (r *rig) pipeName(name string) string {
	if runtime.GOOS == "windows" {
		return `\\.\pipe\` + filepath.Base(r.path("")) + name
	}
	return r.path(name)
}

func (r *rig) osFile() *os.File {
	file := uvtest.Must(os.CreateTemp(r.path(""), ""))
	r.cleanups = append(r.cleanups, func() { _ = file.Close() })
	return file
}

func (r *rig) signal(owner any) os.Signal {
	if _, kills := owner.(*uv.Process); kills {
		return oneOf[os.Signal](r, os.Kill, syscall.Signal(0), syscall.SIGTERM, syscall.Signal(-1), syscall.Signal(999), nil)
	}
	return oneOf[os.Signal](r, childSignal, os.Interrupt, os.Kill, syscall.SIGSEGV, syscall.Signal(0), syscall.Signal(999), nil)
}

// address returns that of an open socket of the same kind as owner, or one with
// no port.
func (r *rig) address(name string, owner any) netip.AddrPort {
	type socket interface {
		LocalAddr() (netip.AddrPort, error)
	}
	options := []netip.AddrPort{uvtest.AnyPort, {}, netip.AddrPortFrom(netip.IPv6Loopback(), 0)}
	if udp, ok := owner.(*uv.UDP); ok {
		if _, err := udp.LocalAddr(); err != nil {
			return oneOf(r, options...) // a real peer would have it bind to every interface
		}
	}
	for _, o := range r.objects {
		if s, ok := o.(socket); ok && reflect.TypeOf(o) == reflect.TypeOf(owner) {
			if addr, err := s.LocalAddr(); err == nil && addr.Addr().IsLoopback() {
				options = append(options, addr)
			}
		}
	}
	if name == "to" || len(options) > 3 {
		slices.Reverse(options)
	}
	return oneOf(r, options...)
}

// objectOf returns one of the objects that suit t, the newest first, or nil.
func (r *rig) objectOf(t reflect.Type) any {
	var options []any
	for _, o := range slices.Backward(r.objects) {
		if reflect.TypeOf(o).AssignableTo(t) {
			options = append(options, o)
		}
	}
	return oneOf(r, append(options, nil)...)
}

func (r *rig) conn() syscall.Conn {
	c := r.anyConn()
	// Raw bytes, written to a duplicate, would block a Windows IPC pipe's reader.
	if kind, _ := uv.KindOf(c); kind == uv.KindPipe && runtime.GOOS == "windows" {
		return r.osFile()
	}
	return c
}

// fd returns the number of a descriptor that is open, and perhaps watched or about
// to be closed, or one that no descriptor has.
func (r *rig) fd() uintptr {
	number := uintptr(oneOf(r, math.MaxInt32-3, -1, math.MinInt))
	if c := r.conn(); c != nil && r.choose(8) < 7 {
		if raw, err := c.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { number = fd }) // it may be closed
		}
	}
	return number
}

func (r *rig) anyConn() syscall.Conn {
	switch r.choose(4) {
	case 0, 1:
		type duplicable interface {
			Dup() (*uv.Descriptor, error)
		}
		if o, ok := r.objectOf(reflect.TypeFor[duplicable]()).(duplicable); ok {
			d, _ := o.Dup() // a nil descriptor is an argument worth trying too
			r.keep(d)
			return d
		}
	case 2:
		c, _ := r.objectOf(reflect.TypeFor[syscall.Conn]()).(syscall.Conn)
		return c
	}
	return r.osFile()
}

func (r *rig) processOptions() uv.ProcessOptions {
	options := uv.ProcessOptions{Args: oneOf(r, briefCommand, filterCommand, []string{r.path("missing")}, []string{"nul\x00"}, nil)}
	for range oneOf(r, 0, 2, 3, 5) {
		stdio := oneOf(r, uv.StdioInput(), uv.StdioOutput(), uv.StdioDuplex(), uv.StdioIPC(), uv.Stdio{})
		// Below 3 a descriptor would turn blocking, for the loop's duplicates too.
		if stream, _ := r.objectOf(reflect.TypeFor[uv.Stream]()).(uv.Stream); len(options.Stdio) >= 3 {
			stdio = oneOf(r, stdio, uv.StdioStream(stream), uv.StdioFrom(r.conn()))
		}
		options.Stdio = append(options.Stdio, stdio)
	}
	return options
}
