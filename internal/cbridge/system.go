package cbridge

/*
#include "descriptors.h"
#include "system.h"
*/
import "C"

import (
	"math/bits"
	"net/netip"
	"time"
	"unsafe"
)

// A CPU is a uv_cpu_info_t.
type CPU struct {
	Model                         string
	MHz                           int
	User, Nice, System, Idle, IRQ time.Duration
}

// CPUs is uv_cpu_info.
func CPUs() ([]CPU, int) {
	var list *C.uv_cpu_info_t
	var count C.int
	beforeSystemFile()
	if code := C.uv_cpu_info(&list, &count); code < 0 {
		return nil, int(code)
	}
	defer C.uv_free_cpu_info(list, count)
	duration := func(ms C.uint64_t) time.Duration { return time.Duration(ms) * time.Millisecond }
	cpus := make([]CPU, count)
	for i, cpu := range unsafe.Slice(list, count) {
		t := cpu.cpu_times
		cpus[i] = CPU{
			C.GoString(cpu.model), int(cpu.speed),
			duration(t.user), duration(t.nice), duration(t.sys), duration(t.idle), duration(t.irq),
		}
	}
	return cpus, 0
}

// beforeSystemFile precedes a call in which libuv may open a file or socket of
// its own: closing one that is numbered 0 to 2 asserts.
func beforeSystemFile() { C.uvgo_fill_stdio() }

// TotalMemory is uv_get_total_memory.
func TotalMemory() uint64 {
	beforeSystemFile()
	return uint64(C.uv_get_total_memory())
}

// FreeMemory is uv_get_free_memory.
func FreeMemory() uint64 {
	beforeSystemFile()
	return uint64(C.uv_get_free_memory())
}

// ConstrainedMemory is uv_get_constrained_memory.
func ConstrainedMemory() uint64 {
	beforeSystemFile()
	return uint64(C.uv_get_constrained_memory())
}

// AvailableMemory is uv_get_available_memory.
func AvailableMemory() (uint64, int) {
	var size C.uint64_t
	beforeSystemFile()
	code := C.uvgo_available_memory(&size)
	return uint64(size), int(code)
}

// ResidentMemory is uv_resident_set_memory.
func ResidentMemory() (uint64, int) {
	var size C.size_t
	beforeSystemFile()
	code := C.uv_resident_set_memory(&size)
	return uint64(size), int(code)
}

// LoadAverage is uv_loadavg.
func LoadAverage() (one, five, fifteen float64) {
	var load [3]C.double
	beforeSystemFile()
	C.uv_loadavg(&load[0])
	return float64(load[0]), float64(load[1]), float64(load[2])
}

// Uptime is uv_uptime.
func Uptime() (time.Duration, int) {
	var seconds C.double
	beforeSystemFile()
	code := C.uv_uptime(&seconds)
	return time.Duration(float64(seconds) * float64(time.Second)), int(code)
}

// An InterfaceAddress is a uv_interface_address_t.
type InterfaceAddress struct {
	Name         string
	Addr         netip.Addr
	Prefix       netip.Prefix
	HardwareAddr [6]byte
	Internal     bool
}

// InterfaceAddresses is uv_interface_addresses.
func InterfaceAddresses() ([]InterfaceAddress, int) {
	var list *C.uv_interface_address_t
	var count C.int
	beforeSystemFile()
	if code := C.uv_interface_addresses(&list, &count); code < 0 {
		return nil, int(code)
	}
	defer C.uv_free_interface_addresses(list, count)
	addresses := make([]InterfaceAddress, count)
	for i := range addresses {
		from := &unsafe.Slice(list, count)[i]
		var address, mask C.uvgo_address
		C.uvgo_interface_prefix(from, &address, &mask)
		length := 0
		for _, b := range mask.ip {
			length += bits.OnesCount8(uint8(b))
		}
		addr := goAddress(&address).Addr()
		addresses[i] = InterfaceAddress{
			C.GoString(from.name), addr, netip.PrefixFrom(addr, length).Masked(),
			*(*[6]byte)(unsafe.Pointer(&from.phys_addr)), from.is_internal != 0,
		}
	}
	return addresses, 0
}

// Usage holds the fields of uv_rusage_t that systems fill in.
type Usage struct {
	UserTime, SystemTime                   time.Duration
	MaxResident                            uint64
	MinorFaults, MajorFaults               uint64
	BlockReads, BlockWrites                uint64
	MessagesSent, MessagesReceived         uint64
	Signals, Swaps                         uint64
	VoluntarySwitches, InvoluntarySwitches uint64
}

// ResourceUsage is uv_getrusage or uv_getrusage_thread.
func ResourceUsage(thread bool) (Usage, int) {
	var u C.uv_rusage_t
	var code C.int
	if thread {
		code = C.uvgo_thread_usage(&u)
	} else {
		code = C.uv_getrusage(&u)
	}
	duration := func(t C.uv_timeval_t) time.Duration {
		return time.Duration(t.tv_sec)*time.Second + time.Duration(t.tv_usec)*time.Microsecond
	}
	return Usage{
		duration(u.ru_utime), duration(u.ru_stime), uint64(u.ru_maxrss),
		uint64(u.ru_minflt), uint64(u.ru_majflt), uint64(u.ru_inblock), uint64(u.ru_oublock),
		uint64(u.ru_msgsnd), uint64(u.ru_msgrcv), uint64(u.ru_nsignals), uint64(u.ru_nswap),
		uint64(u.ru_nvcsw), uint64(u.ru_nivcsw),
	}, int(code)
}

// Priority is uv_os_getpriority.
func Priority(pid int) (priority, code int) {
	var value C.int
	code = int(C.uv_os_getpriority(C.uv_pid_t(pid), &value))
	return int(value), code
}

// SetPriority is uv_os_setpriority.
func SetPriority(pid, priority int) int {
	return int(C.uv_os_setpriority(C.uv_pid_t(pid), C.int(priority)))
}

// A SystemName is a uv_utsname_t.
type SystemName struct{ Name, Release, Version, Machine string }

// Uname is uv_os_uname.
func Uname() (SystemName, int) {
	var u C.uv_utsname_t
	code := C.uv_os_uname(&u)
	return SystemName{
		C.GoString(&u.sysname[0]), C.GoString(&u.release[0]), C.GoString(&u.version[0]), C.GoString(&u.machine[0]),
	}, int(code)
}

// A User is a uv_passwd_t.
type User struct {
	Name           string
	UID, GID       int
	Shell, HomeDir string
}

// CurrentUser is uv_os_get_passwd.
func CurrentUser() (User, int) {
	var entry C.uv_passwd_t
	return takeUser(&entry, C.uv_os_get_passwd(&entry))
}

// LookupUser is uv_os_get_passwd2.
func LookupUser(uid uint32) (User, int) {
	var entry C.uv_passwd_t
	return takeUser(&entry, C.uvgo_find_user(&entry, C.uint(uid)))
}

func takeUser(entry *C.uv_passwd_t, code C.int) (User, int) {
	if code < 0 {
		return User{}, int(code)
	}
	defer C.uv_os_free_passwd(entry)
	// Windows gives an unsigned long of all ones, which long turns into -1.
	uid, gid := int(C.long(entry.uid)), int(C.long(entry.gid))
	return User{C.GoString(entry.username), uid, gid, C.GoString(entry.shell), C.GoString(entry.homedir)}, 0
}

// A Group is a uv_group_t.
type Group struct {
	Name    string
	GID     int
	Members []string
}

// LookupGroup is uv_os_get_group.
func LookupGroup(gid uint32) (Group, int) {
	var entry C.uvgo_group
	if code := C.uvgo_find_group(&entry, C.uint(gid)); code < 0 {
		return Group{}, int(code)
	}
	defer C.uvgo_free_group(&entry)
	group := Group{Name: C.GoString(entry.name), GID: int(entry.gid)}
	for p := entry.members; *p != nil; p = (**C.char)(unsafe.Add(unsafe.Pointer(p), unsafe.Sizeof(*p))) {
		group.Members = append(group.Members, C.GoString(*p))
	}
	return group, 0
}
