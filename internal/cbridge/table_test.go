package cbridge

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTableAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var table Table[int]
	model := map[ID]int{}
	var issued []ID
	for value := 1; value <= 5000; value++ {
		if len(issued) == 0 || random.IntN(3) == 0 {
			id := table.Add(value)
			require.NotZero(t, id)
			require.NotContains(t, issued, id, "an ID was issued twice")
			model[id], issued = value, append(issued, id)
			continue
		}
		id := issued[random.IntN(len(issued))]
		require.Equal(t, model[id], table.Get(id))
		require.Equal(t, model[id], table.Remove(id))
		delete(model, id)
		require.Zero(t, table.Get(id))
		require.Equal(t, len(model), table.Len())
	}
	require.Equal(t, slices.Sorted(maps.Values(model)), slices.Sorted(table.All()))
}

func TestTableHasNoEntryZero(t *testing.T) {
	var table Table[int]
	table.Remove(table.Add(7))
	require.Zero(t, table.Remove(0))
	require.Zero(t, table.Len())
	require.NotZero(t, nextGeneration(^ID(slotMask)), "the generation wrapped to zero")
}
