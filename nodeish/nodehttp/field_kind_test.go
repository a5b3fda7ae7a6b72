package nodehttp

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryKnownFieldIsFoundInAnyCaseAndNoNeighbourIs(t *testing.T) {
	for _, known := range knownFields[1:] {
		for _, name := range []string{known.name, strings.ToLower(known.name), strings.ToUpper(known.name)} {
			assert.Equal(t, known.kind, kindOf(name), name)
			for _, other := range []string{name + "x", name[1:], name[:len(name)-1] + "_"} {
				assert.Equal(t, otherField, kindOf(other), other)
			}
		}
	}
	assert.Equal(t, otherField, kindOf(""))
}
