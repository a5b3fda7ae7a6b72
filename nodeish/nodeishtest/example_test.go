package nodeishtest_test

import (
	"fmt"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodeishtest"
)

func Example() {
	t := &fakeT{} // a test passes its own *testing.T
	nodeishtest.Run(t, func(rt *nodeish.Runtime) {
		start := rt.Now()
		for delay := 10 * time.Minute; delay < time.Hour; delay *= 2 {
			if _, err := rt.Sleep(delay).Await(); err != nil {
				t.Fatal(err)
			}
			fmt.Println("retry after", rt.Now().Sub(start))
		}
	})
	// Output:
	// retry after 10m0s
	// retry after 30m0s
	// retry after 1h10m0s
}
