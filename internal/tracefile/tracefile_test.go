package tracefile_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/tracefile"
)

func TestEachEndNamesItsSlice(t *testing.T) {
	var out bytes.Buffer
	w := tracefile.NewWriter(&out, "loop")
	w.Begin("phase", "poll", tracefile.Args{})
	w.Begin("I/O", "read", tracefile.Args{})
	w.End()
	require.NoError(t, w.Close())

	var events []tracefile.Event
	require.NoError(t, json.Unmarshal(out.Bytes(), &events))
	var got []string
	for _, e := range events[1:] {
		got = append(got, e.Type+" "+e.Category+" "+e.Name)
	}
	assert.Equal(t, []string{"B phase poll", "B I/O read", "E I/O read", "E phase poll"}, got)
}
