package uvnet

import (
	"github.com/uvgo-dev/uvgo/internal/loopcore"
	"github.com/uvgo-dev/uvgo/uv"
)

// Dup returns a duplicate of c's socket.
func Dup(c *Conn) (d *uv.Descriptor, err error) {
	err = c.net.call(func() (err error) {
		d, err = c.tcp.Dup()
		return err
	})
	return d, err
}

// Leaks names what is open on n's loop once closing handles have had their turn.
func Leaks(n *Net) (names []string) {
	for range 1000 {
		names = nil
		_ = n.call(func() error {
			for _, resource := range loopcore.Of(n.loop).Driver.Resources() {
				if resource.Kind != "prepare" { // n.beforePoll lasts as long as n
					names = append(names, resource.String())
				}
			}
			if len(n.open) > 0 {
				names = append(names, "a listener or connection")
			}
			return nil
		})
		if names == nil {
			break
		}
	}
	return names
}
