package uv_test

import (
	"math"
	"net/netip"
	"os"
	"os/user"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestCPUs(t *testing.T) {
	cpus, err := uv.CPUs()
	require.NoError(t, err)
	require.GreaterOrEqual(t, len(cpus), runtime.NumCPU())
	assert.NotEmpty(t, cpus[0].Model)
}

func TestMemoryFiguresAgree(t *testing.T) {
	total := uv.TotalMemory()
	assert.Positive(t, uv.FreeMemory())
	assert.LessOrEqual(t, uv.FreeMemory(), total)
	assert.Less(t, uv.ConstrainedMemory(), uint64(1<<62))
	if available, err := uv.AvailableMemory(); arrivedIn(t, 45, err) {
		assert.LessOrEqual(t, available, max(total, uv.ConstrainedMemory()))
	}

	uvtest.SkipOnQEMU(t, "qemu-user reports a resident size of zero in /proc/self/stat")
	resident := uvtest.Must(uv.ResidentMemory())
	assert.Greater(t, resident, uint64(1<<20))
	assert.Less(t, resident, total)
	peak := uvtest.Must(uv.ResourceUsage()).MaxResident
	assert.Greater(t, peak, resident/2, "the peak is in bytes too")
	assert.Less(t, peak, total)
}

func TestLoopResourceUsageIsPartOfTheProcess(t *testing.T) {
	if thread, err := uvtest.NewLoop(t).ResourceUsage(); arrivedIn(t, 50, err) {
		assert.LessOrEqual(t, thread.MinorFaults, uvtest.Must(uv.ResourceUsage()).MinorFaults)
	}
}

func TestUptimeLoadAndName(t *testing.T) {
	assert.Positive(t, uvtest.Must(uv.Uptime()))
	one, five, fifteen := uv.LoadAverage()
	assert.GreaterOrEqual(t, min(one, five, fifteen), 0.0)

	name := uvtest.Must(uv.Uname())
	assert.NotEmpty(t, name.Release)
	assert.NotEmpty(t, name.Machine)
	if runtime.GOOS == "linux" {
		assert.Equal(t, "Linux", name.Name)
	}
}

func TestInterfaceAddressesIncludeLoopback(t *testing.T) {
	addresses := uvtest.Must(uv.InterfaceAddresses())
	i := slices.IndexFunc(addresses, func(a uv.InterfaceAddress) bool { return a.Addr == uvtest.AnyPort.Addr() })
	require.NotEqual(t, -1, i, "%v", addresses)
	assert.Equal(t, netip.MustParsePrefix("127.0.0.0/8"), addresses[i].Prefix)
	assert.True(t, addresses[i].Internal)
	assert.NotEmpty(t, addresses[i].Name)
}

func TestAccountsMatchPackageUser(t *testing.T) {
	me, err := uv.CurrentUser()
	require.NoError(t, err)
	assert.Equal(t, os.Geteuid(), me.UID)
	_, err = uv.LookupUser(-1)
	assert.ErrorIs(t, err, uv.EINVAL)
	if runtime.GOOS == "windows" {
		return
	}
	want := uvtest.Must(user.Current())
	assert.Equal(t, want.Username, me.Name)
	assert.Equal(t, want.HomeDir, me.HomeDir)
	if found, err := uv.LookupUser(me.UID); arrivedIn(t, 45, err) {
		assert.Equal(t, me, found)
		_, err = uv.LookupUser(math.MaxInt32 - 7)
		assert.ErrorIs(t, err, uv.ENOENT)
	}
	if group, err := uv.LookupGroup(me.GID); arrivedIn(t, 45, err) {
		assert.Equal(t, uvtest.Must(user.LookupGroupId(want.Gid)).Name, group.Name)
	}
}

func TestSetPriorityReachesEveryThread(t *testing.T) {
	uvtest.Isolate(t, func() {
		assert.ErrorIs(t, uv.SetPriority(0, uv.PriorityLow+1), uv.EINVAL)
		assert.ErrorIs(t, uv.SetPriority(-1, uv.PriorityLow), uv.EINVAL)

		require.NoError(t, uv.SetPriority(0, uv.PriorityLow))
		assert.Equal(t, uv.PriorityLow, uvtest.Must(uv.Priority(0)))
		if runtime.GOOS == "linux" {
			for _, thread := range uvtest.Must(os.ReadDir("/proc/self/task")) {
				assert.Equal(t, uv.PriorityLow, uvtest.Must(uv.Priority(uvtest.Must(strconv.Atoi(thread.Name())))))
			}
		}
	})
}

func TestSystemInformationWithStdinClosed(t *testing.T) {
	uvtest.SkipOnQEMU(t, "qemu-user reports a resident size of zero in /proc/self/stat")
	uvtest.Isolate(t, func() {
		require.NoError(t, os.Stdin.Close())
		assert.Positive(t, uvtest.Must(uv.ResidentMemory()))
	})
}
