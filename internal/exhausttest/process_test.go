//go:build unix

package exhausttest

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish/child"
	"github.com/uvgo-dev/uvgo/nodeish/cluster"
	"github.com/uvgo-dev/uvgo/uv"
)

const (
	idleRole       = "idle"
	workerVariable = "UVGO_TEST_WORKER"
)

func TestMain(m *testing.M) {
	switch {
	case child.Forked(idleRole):
	case os.Getenv(workerVariable) != "":
		check(cluster.Run(context.Background(), cluster.Options{Workers: 1}, listenInWorker))
	default:
		uvtest.Main(m, func() { freshPrograms[os.Args[1]]() })
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// freshPrograms run in place of package testing, which would start Go's poller.
var freshPrograms = map[string]func(){
	"before a loop": func() {
		uvtest.Must(uvtest.NewHoard())
		runtime.GC()
		<-time.After(time.Millisecond)
		_, err := uv.NewLoop()
		fmt.Print(errors.Is(err, uv.EMFILE))
	},
	"on a loop": func() {
		loop := uvtest.Must(uv.NewLoop())
		uvtest.Must(uvtest.NewHoard())
		signal := uvtest.Must(uv.NewSignal(loop))
		check(signal.StartOnce(syscall.SIGUSR1, func(os.Signal) { fmt.Print(time.Unix(0, 0).Format("-0700")) }))
		uvtest.Must(uv.Random(loop, make([]byte, 8), func(err error) {
			check(err)
			uvtest.Must(uv.QueueWork(loop, func() error {
				runtime.GC()
				<-time.After(time.Millisecond)
				return syscall.Kill(os.Getpid(), syscall.SIGUSR1)
			}, check))
		}))
		check(errors.Join(loop.Run(), loop.Close()))
	},
}

func runFresh(t *testing.T, program string) string {
	output, err := uvtest.Program(t, program).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}

func TestAFreshProcessOutlivesAShortageBeforeItsFirstLoop(t *testing.T) {
	assert.Equal(t, "true", runFresh(t, "before a loop"))
}

func TestAFreshProcessHasTimersSignalsThePoolAndItsZoneInAShortage(t *testing.T) {
	t.Setenv("TZ", "Asia/Tokyo")
	want := "+0900"
	if _, err := time.LoadLocation("Asia/Tokyo"); err != nil {
		want = "+0000" // this machine has no zones
	}
	assert.Equal(t, want, runFresh(t, "on a loop"))
}
