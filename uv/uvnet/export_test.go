package uvnet

import "github.com/uvgo-dev/uvgo/internal/loopcore"

// Leaks names what is open on n's loop once closing handles have had their turn.
func Leaks(n *Net) (names []string) {
	for range 1000 {
		names = nil
		_ = n.call(func() error {
			for _, resource := range loopcore.Of(n.loop).Driver.Resources() {
				names = append(names, resource.String())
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
