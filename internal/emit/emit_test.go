package emit

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestChangesCountFromTheNextEvent(t *testing.T) {
	var l List[string]
	l.Add("a")
	remove := l.Add("b")
	l.Add("b")
	var called []string
	for name := range l.All() {
		called = append(called, name)
		if name == "a" {
			l.Add("c")
			remove()
			remove()
		}
	}
	assert.Equal(t, []string{"a", "b", "b"}, called)
	assert.Equal(t, []string{"a", "b", "c"}, slices.Collect(l.All()))
	l.Clear()
	assert.Zero(t, l.Len())
}
