package uv

import (
	"net/netip"
	"runtime"
	"time"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// The functions in this file need no loop, and any goroutine may call them.

// A CPU describes one logical processor (uv_cpu_info_t).
type CPU struct {
	Model string
	MHz   int // zero if unknown
	// The time spent in each mode since the system started.
	User, Nice, System, Idle, IRQ time.Duration
}

// CPUs describes every processor of the machine (uv_cpu_info), also those that
// this process may not use.
func CPUs() ([]CPU, error) {
	list, code := cbridge.CPUs()
	var cpus []CPU
	for _, cpu := range list {
		cpus = append(cpus, CPU(cpu))
	}
	return cpus, opError("get CPUs", "", errorOf(code))
}

// TotalMemory returns the bytes of memory in the machine, or zero if that is
// unknown (uv_get_total_memory).
func TotalMemory() uint64 { return cbridge.TotalMemory() }

// FreeMemory returns the bytes of memory that the machine could still hand out,
// or zero if that is unknown (uv_get_free_memory).
func FreeMemory() uint64 { return cbridge.FreeMemory() }

// ConstrainedMemory returns the limit in bytes that a container or the like
// puts on this process, or zero if none is known (uv_get_constrained_memory).
func ConstrainedMemory() uint64 {
	const noLimit = 1 << 62 // releases differ in which huge number means none
	if limit := cbridge.ConstrainedMemory(); limit < noLimit {
		return limit
	}
	return 0
}

// AvailableMemory is like [FreeMemory], within [ConstrainedMemory]
// (uv_get_available_memory). It fails with [ENOSYS] before libuv 1.45.
func AvailableMemory() (uint64, error) {
	size, code := cbridge.AvailableMemory()
	// libuv takes a container whose files it cannot open for one with no limit.
	if code == 0 && runtime.GOOS == "linux" {
		if code = cbridge.CheckFreeDescriptors(1); code < 0 {
			size = 0
		}
	}
	return size, opError("get available memory", "", errorOf(code))
}

// ResidentMemory returns the bytes of this process that are in memory, Go's and
// C's together (uv_resident_set_memory).
func ResidentMemory() (uint64, error) {
	size, code := cbridge.ResidentMemory()
	return size, opError("get resident memory", "", errorOf(code))
}

// LoadAverage returns the machine's load over the last one, five and fifteen
// minutes (uv_loadavg). Windows has no such figure, and gives zeros.
func LoadAverage() (one, five, fifteen float64) { return cbridge.LoadAverage() }

// Uptime returns the time since the system started (uv_uptime).
func Uptime() (time.Duration, error) {
	uptime, code := cbridge.Uptime()
	return uptime, opError("get uptime", "", errorOf(code))
}

// An InterfaceAddress is one address of a network interface
// (uv_interface_address_t).
type InterfaceAddress struct {
	Name         string
	Addr         netip.Addr   // a zone is the interface's number
	Prefix       netip.Prefix // the network that Addr is on
	HardwareAddr [6]byte
	Internal     bool // true for loopback
}

// InterfaceAddresses lists the addresses of the interfaces that are up
// (uv_interface_addresses).
func InterfaceAddresses() ([]InterfaceAddress, error) {
	list, code := cbridge.InterfaceAddresses()
	var addresses []InterfaceAddress
	for _, address := range list {
		addresses = append(addresses, InterfaceAddress(address))
	}
	return addresses, opError("get interface addresses", "", errorOf(code))
}

// Usage is what a process or thread has consumed (uv_rusage_t). A count that
// the system does not keep is zero.
type Usage struct {
	UserTime, SystemTime                   time.Duration
	MaxResident                            uint64 // the peak of [ResidentMemory], in bytes
	MinorFaults, MajorFaults               uint64
	BlockReads, BlockWrites                uint64
	MessagesSent, MessagesReceived         uint64
	Signals, Swaps                         uint64
	VoluntarySwitches, InvoluntarySwitches uint64
}

// ResourceUsage returns what this process has consumed (uv_getrusage).
func ResourceUsage() (Usage, error) { return resourceUsage(false) }

// ResourceUsage returns what the loop's thread has consumed, also before the
// loop was made (uv_getrusage_thread). It fails with [ENOSYS] before libuv 1.50.
func (l *Loop) ResourceUsage() (Usage, error) {
	if !l.owned() {
		return Usage{}, opError("get resource usage", "", ErrClosed)
	}
	return resourceUsage(true)
}

func resourceUsage(thread bool) (Usage, error) {
	usage, code := cbridge.ResourceUsage(thread)
	// libuv counts kibibytes, except on macOS before 1.45.
	if runtime.GOOS != "darwin" || cbridge.LoadedVersion.AtLeast(45) {
		usage.MaxResident <<= 10
	}
	return Usage(usage), opError("get resource usage", "", errorOf(code))
}

// A SystemName identifies the operating system (uv_utsname_t).
type SystemName struct {
	Name    string // such as "Linux" or "Windows_NT"
	Release string
	Version string
	Machine string // such as "x86_64"
}

// Uname identifies the operating system (uv_os_uname).
func Uname() (SystemName, error) {
	name, code := cbridge.Uname()
	return SystemName(name), opError("uname", "", errorOf(code))
}
