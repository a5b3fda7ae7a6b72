package cluster_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/cluster"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
)

// With a form as its argument, the program has one worker and few descriptors. It
// prints its events, and takes orders from its input.
func init() {
	adjustProgram = func(options *cluster.Options) {
		if len(os.Args) > 1 {
			uvtest.Must(0, uvtest.LimitDescriptors())
			*options = cluster.Options{Workers: 1, InProcess: os.Args[1] == "loops", Primary: takeOrders}
		}
	}
}

func takeOrders(p *cluster.Primary) {
	p.OnListening(func(address string) { fmt.Println("listening", address) })
	p.OnStart(func(w *cluster.Worker) { fmt.Println("started", w.ID()) })
	p.OnError(func(err error) { fmt.Println("error", err) })
	done := func(_ nodeish.Void, err error) { fmt.Println("done", err) }
	orders := map[string]func(){
		"kill":    func() { p.Workers()[0].Kill() },
		"restart": func() { p.Restart().OnSettled(done) },
		"write":   func() { nodefs.WriteFile(p.Runtime(), os.DevNull, nil, 0).OnSettled(done) },
		"stop":    func() { p.Stop(); fmt.Println("stopping") },
	}
	go func() {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			uvtest.Must(0, p.Runtime().Post(orders[lines.Text()]))
		}
	}()
}

// A crowded is that program, with more clients than it has descriptors.
type crowded struct {
	*testing.T
	orders           io.Writer
	lines            *bufio.Scanner
	wait             func() error
	errors           []string
	network, address string
	crowd            []net.Conn
}

func whenCrowded(t *testing.T, test func(c *crowded)) {
	uvtest.SkipOnQEMU(t, "a program cannot start itself without the emulator")
	for _, form := range []string{"processes", "loops"} {
		for _, network := range []string{"tcp", "unix"} {
			t.Run(form+" on "+network, func(t *testing.T) {
				setPlan(t, map[string]string{"tcp": serve, "unix": "pipe " + filepath.Join(uvtest.TempDir(t), "socket")}[network])
				program := uvtest.Self(t, form)
				c := &crowded{
					T: t, network: network, wait: program.Wait,
					orders: uvtest.Must(program.StdinPipe()), lines: bufio.NewScanner(uvtest.Must(program.StdoutPipe())),
				}
				require.NoError(t, program.Start())
				c.address = c.expect("listening ")
				defer c.leave()
				for range 300 {
					c.crowd = append(c.crowd, uvtest.Must(net.Dial(network, c.address)))
				}
				reports := map[string]int{"processes": 2, "loops": 1}[form] // a worker process has a limit of its own
				for range reports {
					assert.Contains(t, c.expect("error "), "EMFILE")
				}
				test(c)
			})
		}
	}
}

// expect returns the rest of the next line that begins with prefix.
func (c *crowded) expect(prefix string) string {
	for c.lines.Scan() {
		if strings.HasPrefix(c.lines.Text(), "error ") {
			c.errors = append(c.errors, c.lines.Text())
		}
		if rest, ok := strings.CutPrefix(c.lines.Text(), prefix); ok {
			return rest
		}
	}
	require.FailNow(c, "the program ended without saying "+prefix, "%q", c.errors)
	return ""
}

func (c *crowded) order(order, answer string) string {
	fmt.Fprintln(c.orders, order)
	return c.expect(answer)
}

func (c *crowded) leave() {
	for _, conn := range c.crowd {
		conn.Close()
	}
}

func askOn(conn net.Conn) (string, error) {
	defer conn.Close()
	uvtest.Must(0, conn.SetDeadline(time.Now().Add(30*time.Second)))
	fmt.Fprint(conn, "GET / HTTP/1.1\r\nHost: a\r\n\r\n")
	return text(http.ReadResponse(bufio.NewReader(conn), nil))
}

func TestACrowdWaitsForRoom(t *testing.T) {
	whenCrowded(t, func(c *crowded) {
		var clients sync.WaitGroup
		for _, conn := range c.crowd {
			clients.Go(func() {
				_, err := askOn(conn)
				assert.NoError(c, err)
			})
		}
		clients.Wait()
		c.order("stop", "stopping")
		assert.Less(c, len(c.errors), 8, "a flood: %q", c.errors)
		assert.NoError(c, c.wait())
	})
}

func TestACrowdLeavesThePrimaryRoom(t *testing.T) {
	whenCrowded(t, func(c *crowded) {
		assert.Equal(c, "<nil>", c.order("write", "done "))
		assert.Equal(c, "2", c.order("restart", "started "))
		assert.Equal(c, "3", c.order("restart", "started "), "which follows once the second listens")
		c.leave()
		for range 2 {
			assert.Equal(c, "<nil>", c.expect("done "))
		}
		assert.Equal(c, "3", uvtest.Must(askOn(uvtest.Must(net.Dial(c.network, c.address)))))
		c.order("stop", "stopping")
		assert.NoError(c, c.wait())
	})
}

func TestAWorkerIsReplacedInACrowd(t *testing.T) {
	whenCrowded(t, func(c *crowded) {
		assert.Equal(c, "2", c.order("kill", "started "))
		c.leave()
		assert.Equal(c, "2", uvtest.Must(askOn(uvtest.Must(net.Dial(c.network, c.address)))))
		c.order("stop", "stopping")
		assert.NoError(c, c.wait())
	})
}
